import { PRODUCTS } from "./products.js";

export default function sitemap() {
  const paths = ["/", ...PRODUCTS.map((name) => `/products/${name}`)];
  return paths.map((path) => ({ url: process.env.SITE + path }));
}
