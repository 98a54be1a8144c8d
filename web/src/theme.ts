import { createTheme, type CSSVariablesResolver } from "@mantine/core";

export const theme = createTheme({
  primaryColor: "brand",
  primaryShade: 7,
  colors: {
    brand: ["#eefaf7", "#d5f2ec", "#aae4da", "#7ad3c5", "#4dbfaf", "#2aa797", "#178c80", "#0f766e", "#115e59", "#134e4a"],
    gray: ["#f7f8f8", "#f0f2f2", "#e6e9e9", "#dde1e1", "#c5cbcb", "#9aa3a3", "#6a7373", "#4d5656", "#333a3a", "#1b2121"],
    dark: ["#e4e8e8", "#bcc3c3", "#9ba4a4", "#6b7474", "#363d3e", "#2b3132", "#222728", "#1a1e1f", "#141718", "#0e1011"],
  },
  black: "#1b2121",
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  headings: {
    fontWeight: "650",
    sizes: { h1: { fontSize: "1.5rem" }, h2: { fontSize: "1rem" }, h3: { fontSize: "0.875rem" } },
  },
  components: {
    Badge: { defaultProps: { variant: "light", radius: "sm", tt: "none", fw: 600 } },
    Paper: { defaultProps: { radius: "lg" } },
    Modal: { defaultProps: { closeButtonProps: { "aria-label": "Close" }, styles: { title: { fontWeight: 650 } } } },
    Drawer: { defaultProps: { closeButtonProps: { "aria-label": "Close" }, styles: { title: { fontWeight: 650 } } } },
    Menu: { defaultProps: { shadow: "md", withInitialFocusPlaceholder: false } },
  },
});

// For each colour: its text and its tint, on light and on dark. Each pair has a contrast of at least 4.5.
const tones = {
  brand: ["#0d6660", "#e0f4f0", "#7ad3c5", "#173835"],
  gray: ["#4d5656", "#eceeee", "#c5cbcb", "#2f3637"],
  red: ["#b42318", "#fdecea", "#ffa8a0", "#43211f"],
  orange: ["#8f4a00", "#fdf0dc", "#f7c173", "#3e2e15"],
  yellow: ["#755a00", "#fbf4d5", "#ecd36f", "#393214"],
  green: ["#1c6b35", "#e3f5e7", "#8fdba3", "#1b3723"],
  blue: ["#1a5aa8", "#e6f0fc", "#9cc6fa", "#1a2f49"],
} as const;

const toneVariables = (text: 0 | 2, tint: 1 | 3) =>
  Object.fromEntries(
    Object.entries(tones).flatMap(([name, tone]) => [
      [`--mantine-color-${name}-text`, tone[text]],
      [`--mantine-color-${name}-outline`, tone[text]],
      [`--mantine-color-${name}-light-color`, tone[text]],
      [`--mantine-color-${name}-light`, tone[tint]],
      [`--mantine-color-${name}-light-hover`, `color-mix(in srgb, ${tone[tint]}, ${tone[text]} 8%)`],
      ["--mantine-color-red-filled", "#c4291c"],
      ["--mantine-color-red-filled-hover", "#a82116"],
    ]),
  ) as Record<string, string>;

export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    ...toneVariables(0, 1),
    "--mantine-color-dimmed": "#5b6565",
    "--mantine-color-placeholder": "#6a7373",
    "--mantine-color-error": tones.red[0],
    "--mantine-color-anchor": tones.brand[0],
    "--canvas": "#f5f7f7",
    "--line": "#e3e7e7",
    "--hover": "#f5f7f7",
  },
  dark: {
    ...toneVariables(2, 3),
    "--mantine-color-dimmed": "#a3acac",
    "--mantine-color-placeholder": "#939c9c",
    "--mantine-color-error": tones.red[2],
    "--mantine-color-anchor": tones.brand[2],
    "--canvas": "#121516",
    "--line": "#2d3334",
    "--hover": "#222728",
  },
});
