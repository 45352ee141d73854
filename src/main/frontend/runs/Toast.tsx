import { useEffect, useState } from "preact/hooks";
import { Icon } from "../common/Icon";

const SHOWN_MS = 6000;

/** An object, so that the same text can be announced twice. */
export interface Announcement {
  text: string;
}

/** Says for a moment what an action did. */
export function Toast({ announcement }: { announcement: Announcement | null }) {
  const [expired, setExpired] = useState<Announcement | null>(null);
  useEffect(() => {
    const timer = setTimeout(() => setExpired(announcement), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [announcement]);
  return (
    <div role="status">
      {announcement && announcement !== expired && (
        <div class="dbt-floating dbt-toast">
          <Icon name="check" />
          {announcement.text}
        </div>
      )}
    </div>
  );
}
