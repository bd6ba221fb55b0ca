/** What `tools/package.ts` puts in the package as text: the worker's script, or a module, deflated and in base64. */
declare module "embedded:*" {
  const text: string;
  export default text;
}
