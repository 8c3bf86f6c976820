// The colours of kernel_lib.plots, and their ramps.
export const [BLUE, ORANGE] = ["#0072B2", "#E69F00"];
export const [INK, GREY] = ["#1c2430", "#7a828c"];
export const DIVERGING = ["#a6cfea", "#ffffff", "#f8dca6"];
export const SEQUENTIAL = ["#ffffff", "#bfe3d6", "#2a9d7c"];
