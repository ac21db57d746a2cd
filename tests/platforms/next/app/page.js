import Link from "next/link";
import { PRODUCTS } from "./products.js";

export default async function Home({ searchParams }) {
  const { sort } = await searchParams;
  return (
    <main>
      <p>We sell crockery for every day, here by {sort ?? "name"}.</p>
      {PRODUCTS.map((name) => (
        <p key={name}>
          <Link href={`/products/${name}`}>{name}</Link>
        </p>
      ))}
      {["price", "date", "rating"].flatMap((key) =>
        ["asc", "desc"].map((way) => (
          <a key={key + way} href={`/?sort=${key}-${way}`}>
            By {key}
          </a>
        )),
      )}
    </main>
  );
}
