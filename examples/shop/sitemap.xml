<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>https://www.example.com/</loc></url>
  <url><loc>https://www.example.com/products/red-mug</loc></url>
  <url><loc>https://www.example.com/products/blue-teapot</loc></url>
  <url><loc>https://www.example.com/blog/how-to-descale-a-kettle</loc></url>
  <url><loc>https://www.example.com/blog-gift-guide</loc></url>
  <url><loc>https://www.example.com/account/signup</loc></url>
</urlset>
