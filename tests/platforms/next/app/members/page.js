export default function Members() {
  return <p>Members of our club see their orders here, once they have given their names.</p>;
}
