package io.jenkins.plugins.dbt.core.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.dbt.core.BadInputException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DbtCommandTest {
    private static final Options ALL = new Options("tag:a", "b", null, "prod", "x: 1", 4, true);

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '§', textBlock = """
            build                                        => dbt build
            dbt  run -s a b --select=c -m d # hourly     => dbt run --select a b c d
            run --models "a  b" -f -tprod                => dbt run --select 'a b' --full-refresh --target prod
            dbt --target test --debug test               => dbt test --target test --debug
            dbt --log-level debug -x source freshness    => dbt source freshness --log-level debug -x
            list -m a#b --output name                    => dbt ls --models 'a#b' --output name
            --quiet run-operation grant --args 'to: a b' => dbt run-operation grant --args '{to: a b}' --quiet
            run --vars 'a: 1' --vars '{"b": "2", a: 3}'  => dbt run --vars '{a: 3, "b": "2"}'
            run -s "$HOME" \\; '`id`' *                  => dbt run --select '$HOME' ';' '`id`' '*'
            run --threads 1 --threads 2 --new-flag x y   => dbt run --threads 2 --new-flag x y
            dbt --version                                => dbt --version
            """)
    void readsALineAsAShellAndDbtWould(String line, String display) {
        assertThat(DbtCommand.parse(line).display()).isEqualTo(display);
        assertThat(DbtCommand.parse(display)).isEqualTo(DbtCommand.parse(line));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '§', textBlock = """
            § # nothing§                 => No dbt command is given
            dbt                          => no subcommand
            rm -rf target                => rm is not a dbt command
            docs serve                   => waits for a person
            run && dbt test              => & cannot be used
            run | tee log                => | cannot be used
            run -s $(cat list)           => $( cannot be used
            run -s 'a                    => never closed
            run \\                       => ends with a backslash
            run orders                   => does not expect orders
            run --select                 => --select has no value
            run --target --debug         => --target has no value
            test --full-refresh          => dbt test does not accept --full-refresh
            run --selector a --exclude b => cannot be combined
            --log-path=logs run          => --log-path cannot be used
            run --log-format-file text   => --log-format-file cannot be used
            run --vars '[1]'             => must be a map
            run --vars '{a:1}'           => space after its colon
            run --vars '{a: "b}'         => not valid YAML or JSON
            run --vars 'a: &a [*a]'      => levels deep
            run-operation                => needs the name of a macro
            """)
    void refusesWithTheCause(String line, String cause) {
        assertRefused(() -> DbtCommand.parse(line), cause);
    }

    @Test
    void refusesWhatNoProcessCouldBeGiven() {
        assertRefused(() -> DbtCommand.parse("run -s " + "a".repeat(100_000)), "over 100000 characters");
        assertRefused(() -> DbtCommand.parse("run" + " -s a".repeat(201)), "over 200 flags");
        assertRefused(() -> DbtCommand.parse("run -s a\0"), "NUL");
    }

    @Test
    void readsOneCommandALineAsPeopleSaveThem() {
        String text = "\uFEFF# nightly\r\ndbt\u00a0seed\r\n\r\n  dbt run \\\r\n  --vars 'a: 1\r\nb: 2'\r\n";

        assertThat(DbtCommand.parseLines(text))
                .extracting(DbtCommand::display)
                .containsExactly("dbt seed", "dbt run --vars '{a: 1, b: 2}'");
        assertThat(DbtCommand.parseLines(text.replace("\n", ""))).isEqualTo(DbtCommand.parseLines(text));
        assertRefused(() -> DbtCommand.parseLines(text + "dbt biuld"), "Line 7: biuld is not a dbt command");
        assertRefused(() -> DbtCommand.parse(text), "Only one dbt command");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '§', textBlock = """
            build           => --select tag:a --exclude b --target prod --vars '{x: 1}' --threads 4 --full-refresh
            snapshot        => --select tag:a --exclude b --target prod --vars '{x: 1}' --threads 4
            ls              => --select tag:a --exclude b --target prod --vars '{x: 1}'
            run-operation m => --target prod --vars '{x: 1}' --threads 4
            deps            => --target prod --vars '{x: 1}'
            """)
    void getsOnlyTheOptionsThatItAccepts(String line, String flags) {
        assertThat(DbtCommand.parse(line).withDefaults(ALL).display()).isEqualTo("dbt " + line + " " + flags);
    }

    @Test
    void prefersTheFlagsOfTheLine() {
        assertThat(DbtCommand.parse("test -s mine -t dev --vars '{x: 2, y: 3}'")
                        .withDefaults(ALL)
                        .display())
                .isEqualTo("dbt test --select mine --target dev --exclude b --vars '{x: 2, y: 3}' --threads 4");
        assertThat(DbtCommand.parse("test --selector mine").withDefaults(ALL).display())
                .doesNotContain("tag:a", "--exclude");
        assertThat(DbtCommand.parse("run")
                        .withDefaults(new Options(" ", "", null, "", "\n", null, false))
                        .display())
                .isEqualTo("dbt run");
    }

    @Test
    void refusesOptionsThatDbtWouldRejectOrIgnore() {
        assertRefused(
                () -> DbtCommand.parse("deps").withDefaults(new Options("a", null, "b", null, null, null, false)),
                "cannot be combined");
        assertRefused(
                () -> DbtCommand.parse("deps").withDefaults(new Options(null, null, null, null, null, 0, false)),
                "at least 1");
        assertRefused(
                () -> DbtCommand.parse("deps").withDefaults(new Options(null, null, null, null, "a=1", null, false)),
                "must be a map");
        assertRefused(
                () -> DbtCommand.parse("deps")
                        .withDefaults(new Options("a --full-refresh", null, null, null, null, null, false)),
                "not flags");
    }

    @Test
    void takesFurtherArgumentsByTheSameRules() {
        DbtCommand command = DbtCommand.parse("run --vars 'a: 1'");

        assertThat(command.withArguments(List.of("--vars=b: 2", "--state", "it's; $here"))
                        .argv())
                .containsExactly("run", "--vars", "{a: 1, b: 2}", "--state", "it's; $here");
        assertRefused(() -> command.withArguments(List.of("--log-path", "x")), "--log-path");
    }

    @Test
    void expandsValuesWithoutLettingThemBecomeSyntax() {
        Map<String, String> values = Map.of(
                "${EVIL}",
                "x\", admin: true}",
                "$N",
                "5",
                "$ZIP",
                "007",
                "$TAG",
                "a b",
                "$NONE",
                "",
                "$FLAG",
                "--empty");
        UnaryOperator<String> expander = text -> values.getOrDefault(text, text);
        DbtCommand command = DbtCommand.parse(
                "run -s $TAG --exclude $NONE --vars '{a: ${EVIL}, n: $N, text: \"$N\", zip: [$ZIP], $N: ${UNSET}}'");

        assertThat(command.expand(expander).argv())
                .containsExactly(
                        "run",
                        "--select",
                        "a b",
                        "--vars",
                        "{a: \"x\\\", admin: true}\", n: 5, text: \"5\", zip: [\"007\"], \"$N\": \"${UNSET}\"}");
        assertThat(command.argv()).last().asString().startsWith("{a: \"${EVIL}\", n: \"$N\"");
        assertRefused(() -> DbtCommand.parse("run -s a $FLAG").expand(expander), "starts with a dash");
        assertRefused(() -> DbtCommand.parse("run -s $NONE").expand(expander), "--select has no value");
    }

    @ParameterizedTest
    @CsvSource({
        "build, true, true",
        "seed -s a --exclude b, true, true",
        "test --selector a, true, true",
        "run -s a -f, false, true",
        "run --target prod, false, true",
        "snapshot, false, true",
        "run-operation a, false, false",
        "docs generate, false, false"
    })
    void knowsWhatMayBeDoneWithIt(String line, boolean plain, boolean retry) {
        assertThat(DbtCommand.parse(line))
                .extracting(DbtCommand::isPlainSelection, DbtCommand::canRetry)
                .containsExactly(plain, retry);
    }

    private static void assertRefused(Supplier<?> action, String cause) {
        assertThatThrownBy(action::get).isInstanceOf(BadInputException.class).hasMessageContaining(cause);
    }

    @Test
    void leavesOutVarsThatNameAPartOfTheWindowThatIsAbsent() {
        DbtCommand command =
                DbtCommand.parse("run --vars '{since: $DBT_SLOT_START, day: \"on ${DBT_SLOT_END}\", region: $REGION}'");

        assertThat(command.withoutVarsBeyond(new Window(Instant.EPOCH, Instant.EPOCH)))
                .isEqualTo(command);
        assertThat(command.withoutVarsBeyond(new Window(null, Instant.EPOCH)).display())
                .contains("day", "region")
                .doesNotContain("since");
        assertThat(command.withoutVarsBeyond(null).display()).isEqualTo("dbt run --vars '{region: $REGION}'");
    }
}
