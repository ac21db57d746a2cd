import Link from "next/link";
import "./shop.css";

export const metadata = {
  metadataBase: new URL(process.env.SITE),
  title: "Crockery",
  openGraph: { images: ["/api/og?title=Crockery"] },
};

export default function Layout({ children }) {
  return (
    <html lang="en">
      <body>
        <Link href="/">Home</Link> <Link href="/members">Members</Link>
        {children}
      </body>
    </html>
  );
}
