import { PRODUCTS } from "../../products.js";

export const generateStaticParams = () => PRODUCTS.map((name) => ({ name }));

export default async function Product({ params }) {
  const { name } = await params;
  return <p>{`This ${name} is made by hand, and is safe in a dishwasher. `.repeat(10)}</p>;
}
