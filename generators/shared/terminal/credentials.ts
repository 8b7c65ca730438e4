const USER_INFO = /\b([a-z][a-z+]{1,9}):\/\/([^\s/]*)@/gi;
const QUERY = /(\bhttps?:\/\/[^\s?#]{1,2000})\?[^\s#'"]*/gi;

/** Takes passwords and tokens out of every URL in a text. An SSH user is no secret, and stays. */
export function withoutCredentials(text: string): string {
  return text
    .replace(USER_INFO, (_, scheme: string, user: string) =>
      scheme.endsWith('ssh') ? `${scheme}://${user.split(':')[0]}@` : `${scheme}://`,
    )
    .replace(/\b(https?:\/\/)[^\s/:@]+:(?!\d+\/)\S*@/gi, '$1')
    .replace(QUERY, '$1');
}
