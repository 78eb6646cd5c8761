import { ImageOff } from 'lucide-react';
import { type ReactElement, useState } from 'react';

export function Thumbnail({ url }: { url: string | undefined }): ReactElement {
  const [brokenUrl, setBrokenUrl] = useState<string>();
  return (
    <span className="thumbnail">
      {url === undefined || url === brokenUrl ? (
        <ImageOff />
      ) : (
        <img src={url} alt="" loading="lazy" decoding="async" onError={() => setBrokenUrl(url)} />
      )}
    </span>
  );
}
