import { ImageResponse } from "next/og";

export const GET = () => new ImageResponse(<div>Crockery</div>, { width: 300, height: 160 });
