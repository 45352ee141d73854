package io.jenkins.plugins.dbt.core.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.jenkins.plugins.dbt.testing.Fuzzer;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** No command line makes the parser throw anything but a refusal, and what it accepts reads back the same. */
class CommandFuzzTest {
    private static final List<String> SYNTAX = List.of(
            " ", "\t", "\n", "\r\n", "\r", "\0", "\uFEFF", "\u00a0", "\u2028", "\ud83d", "é", "'", "\"", "\\", "#", "$",
            "${A}", "{", "}", "[", "]", ":", ": ", ",", "-", "--", "=", "&a ", "*a", "!", "!!str ", "? ", "|", ">", "%",
            "~", "<<: ");

    private final Fuzzer fuzzer = new Fuzzer();

    @Test
    void commands() throws IOException {
        List<String> good = List.of(
                "dbt build -s tag:hourly +orders --exclude 'a b' --full-refresh",
                "dbt --no-partial-parse run --target=prod \\\n --vars '{a: 1}' # nightly\ndbt source freshness",
                "dbt run-operation grant --args \"{role: \\\"x\\\"}\" -tprod");

        int read = fuzzer.feed(3000, () -> fuzzer.spoil(fuzzer.oneOf(good), SYNTAX), text -> {
            for (DbtCommand command : DbtCommand.parseLines(text)) {
                assertThatNoException()
                        .isThrownBy(() -> assertThat(new ShellWords(ShellWords.join(command.argv())).next())
                                .isEqualTo(command.argv()));
            }
        });

        assertThat(read).isGreaterThan(100);
    }

    @Test
    void vars() throws IOException {
        List<String> good = List.of(
                "{region: eu, days: [1, 2.5, null], on: '${DBT_SLOT_END}', deep: {a: true}}",
                "region: &a eu\nagain: *a\ntext: |\n  two\n  lines\nlist:\n  - 007\n",
                "{\"a\": \"x\\ty\", \"b\": [1e3, {\"c\": null}]}");

        int read = fuzzer.feed(3000, () -> fuzzer.spoil(fuzzer.oneOf(good), SYNTAX), text -> {
            String line = YamlMap.merge("--vars", List.of(text));
            assertThat(line.lines()).hasSize(1);
            assertThatNoException()
                    .isThrownBy(() ->
                            assertThat(YamlMap.merge("--vars", List.of(line))).isEqualTo(line));
        });

        assertThat(read).isGreaterThan(100);
    }
}
