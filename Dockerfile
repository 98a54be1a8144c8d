FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags="-s -w" -o /out/routeslip ./cmd/routeslip \
  && .ci/licenses /out/third-party-licenses.txt

# Alpine has the certificates of public authorities, and wget for a health check.
FROM alpine:3.22
COPY --from=build /out/routeslip /usr/local/bin/
COPY --from=build /src/LICENSE /out/third-party-licenses.txt /usr/share/doc/routeslip/
USER 65532:65532
ENV ROUTESLIP_LISTEN=:4000
EXPOSE 4000
ENTRYPOINT ["routeslip"]
CMD ["serve"]
