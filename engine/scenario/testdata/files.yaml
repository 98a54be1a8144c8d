process: Scan
data:
  page: File
  pages: { type: File, list: true, computed: "data.page == null ? [] : [data.page]" }
  signed: File
  kept: File
activities:
  Sign:
    destinations: [scanner]
    data: { signature: File }
    events:
      - { client: Sign, actions: [sign] }
      - set: { signed: "${slots[0].data.signature}" }
      - { script: "data.kept = data.page", edit: [kept] }
      - email: { to: a@example.com, subject: "${data.page.contentType}", attach: [pages, signed] }
---
directory: { users: { scanner: {} } }
---
scenario: a file is given by its name
steps:
  - start: { process: Scan, as: scanner, data: { page: page.pdf } }
  - act: { as: scanner, action: sign, data: { signature: mine.png } }
  - expect:
      data: { pages: [page.pdf], kept: page.pdf, signed: { name: mine.png, contentType: image/png } }
      mail: [{ subject: application/pdf, attach: [page.pdf, mine.png] }]
