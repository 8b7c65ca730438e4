/** Not `\p{Cc}`, for which Node would load Unicode tables at every start of the guard. */
export function hasControlCharacter(text: string): boolean {
  return /[^ -~\xa0-\uffff]/.test(text);
}
