export const PRODUCTS = ["mug", "cup", "pot", "jug", "bowl", "tray", "spoon", "saucer"];
