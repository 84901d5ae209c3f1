"""`fstlang tokenize`."""

import click

from fstlang.apps.cli.options import (
    format_option,
    input_encoding_option,
    inputs_argument,
    tokenizer_option,
    wrapped_option,
)
from fstlang.apps.cli.running_text import blocks_of, sentence_batches, tokenizer_named
from fstlang.apps.cli.streams import emit, json_line


@click.command()
@inputs_argument
@tokenizer_option
@wrapped_option
@click.option("--fold-case", is_flag=True, help="Fold capitals to small letters.")
@click.option("--no-punctuation", is_flag=True, help="Leave out punctuation.")
@click.option("--no-stop-words", is_flag=True, help="Leave out the stop words that the rules list.")
@click.option(
    "--offsets", is_flag=True, help="One token a line, with its start and end; an empty line ends a sentence."
)
@format_option()
@input_encoding_option
def tokenize(
    inputs: tuple[str, ...],
    tokenizer: str | None,
    wrapped: bool,
    fold_case: bool,
    no_punctuation: bool,
    no_stop_words: bool,
    offsets: bool,
    output_format: str,
    input_encoding: str,
) -> None:
    """Split text into sentences and tokens. Each sentence gets a line, with spaces between its tokens.

    With no INPUT, read standard input. The rules are those of the shipped grammar `tokens`.

    \b
      fstlang tokenize "Dr. Lee couldn't come. We waited."
      fstlang tokenize --wrapped --fold-case < novel.txt
    """
    splitter = tokenizer_named(tokenizer)
    if not (wrapped or no_punctuation or no_stop_words or offsets or output_format == "json"):
        for block in blocks_of(inputs, input_encoding):
            lines = splitter.lines(block.text)
            emit(lines.casefold() if fold_case else lines)
        return
    for batch in sentence_batches(inputs, input_encoding, tokenizer=tokenizer, wrapped=wrapped):
        answers = []
        for text, tokens in batch:
            kept = splitter.filtered(
                tokens, fold_case=fold_case, punctuation=not no_punctuation, stop_words=not no_stop_words
            )
            if output_format == "json":
                answers.append(json_line({"input": text, "tokens": [token._asdict() for token in kept]}))
            elif offsets:
                answers.append("".join(f"{word}\t{start}\t{end}\n" for word, start, end in kept) + "\n")
            else:
                answers.append(" ".join([token.text for token in kept]) + "\n")
        emit("".join(answers))
