// Tells a browser that is too old so. This file keeps to the syntax that any browser reads.

if (!window.DecompressionStream || !window.CSS || !CSS.supports("height", "1dvh")) {
  document.documentElement.className = "unsupported";
}
