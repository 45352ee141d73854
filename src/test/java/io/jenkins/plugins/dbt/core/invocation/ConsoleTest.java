package io.jenkins.plugins.dbt.core.invocation;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.process.Console;
import io.jenkins.plugins.dbt.core.source.ProjectFiles;
import io.jenkins.plugins.dbt.testing.RealDbt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsoleTest {
    @TempDir
    Path root;

    @Test
    @Tag("slow")
    @Tag(RealDbt.EVERY_VERSION)
    void readsAsDbtsOwn() throws IOException {
        RealDbt.assumeBefore("2.0", "console that is the same as its log");
        Bench bench = Bench.real(
                root,
                Map.of(
                        "models/good.sql", "{{ log('Logged', true) }}{{ print('Printed\\ntwice') }} select 1 as id",
                        "models/bad.sql", "select missing from {{ ref('good') }}",
                        "models/after.sql", "select * from {{ ref('bad') }}"));

        bench.invoke("build --no-partial-parse");
        List<String> made = withoutFigures(bench.seen.console());
        bench.invoke("build --no-partial-parse --log-level info");

        List<String> own = withoutFigures(bench.seen.console());
        assertThat(made).containsExactlyInAnyOrderElementsOf(own).anyMatch(line -> line.endsWith("Logged"));
        // dbt 1.8 prints past its log, so those lines have no certain place among the others.
        List<String> loose = RealDbt.isAtLeast("1.10") ? List.of() : List.of("Printed", "twice");
        assertThat(made)
                .filteredOn(line -> !loose.contains(line))
                .isEqualTo(own.stream().filter(line -> !loose.contains(line)).toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            run                   | DBT_ENV_SECRET_A | long enough | {send_anonymous_usage_stats: false} | true
            run -q                | A                | b           | {}                                  | false
            --debug run           | A                | b           | {}                                  | false
            run --log-format json | A                | b           | {}                                  | false
            run                   | DBT_LOG_LEVEL    | warn        | {}                                  | false
            run                   | A                | b           | {log_format: json}                  | false
            run                   | DBT_ENV_SECRET_A | true        | {}                                  | false
            run                   | DBT_ENV_SECRET_A | 12345678    | {}                                  | false
            """)
    void isLeftToDbtWhereItWouldDiffer(String command, String variable, String value, String flags, boolean usual)
            throws IOException {
        Files.writeString(root.resolve("dbt_project.yml"), "flags: " + flags);
        Map<String, String> env = Map.of(variable, value);

        assertThat(Console.isUsual(DbtCommand.parse(command), new ProjectFiles(root, env), env))
                .isEqualTo(usual);
    }

    private static List<String> withoutFigures(String console) {
        return console.replaceAll("\\d+", "0").lines().toList();
    }
}
