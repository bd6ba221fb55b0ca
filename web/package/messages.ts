export const DISPOSED = "This simulation has been disposed.";
