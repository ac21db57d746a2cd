export default function robots() {
  return { rules: { userAgent: "*", allow: "/" }, sitemap: `${process.env.SITE}/sitemap.xml` };
}
