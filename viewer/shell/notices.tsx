import { TriangleAlert } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';

export function Problem({ children }: { children: ReactNode }): ReactElement {
  return (
    <p className="problem" role="alert">
      <TriangleAlert />
      <span>{children}</span>
    </p>
  );
}

interface EmptyProps {
  icon: ReactNode;
  title: string;
  children: ReactNode;
}

export function Empty({ icon, title, children }: EmptyProps): ReactElement {
  return (
    <div className="empty">
      <span className="empty-icon">{icon}</span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}
