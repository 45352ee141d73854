package io.jenkins.plugins.dbt.core.invocation;

import static io.jenkins.plugins.dbt.core.invocation.Bench.statuses;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Outcome;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.testing.RealDbt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@Tag(RealDbt.EVERY_VERSION)
class RetryTest {
    private static final Map<String, String> PROJECT = Map.of(
            "models/done.sql", "select 1 as id",
            "models/done/namesake.sql", "select 1 as id",
            "models/flaky.sql", "select {{ env_var('COLUMN', 'nope') }} as id from {{ ref('done') }}",
            "models/child.sql", """
            {{ config(materialized='table') }}
            select '{{ var("region") }} {{ flags.FULL_REFRESH }}' as settings from {{ ref('flaky') }}
            """,
            "models/unselected.sql", "select 1 as id",
            "tests/passed.sql", "select * from {{ ref('done') }} where id = 0",
            "tests/flaky_test.sql", "select {{ env_var('COLUMN', 'nope') }} from {{ ref('namesake') }} where id = 0",
            "selectors.yml", "selectors: [{name: nightly, definition: {union: [done+, namesake]}}]");

    @TempDir
    Path root;

    @Test
    void runsExactlyWhatFailedWasSkippedOrNeverStartedOnAnotherAgent() throws IOException {
        DbtCommand command = DbtCommand.parse("build --selector nightly --vars 'region: eu' --full-refresh");
        Bench first = Bench.real(root.resolve("first"), PROJECT);
        InvocationResult failed = first.invoke(Request.of(command));
        assertThat(failed.error()).contains("The model flaky failed: ", "The test flaky_test failed: ", "nope");
        assertThat(statuses(failed)).contains("child skipped");

        Bench second = Bench.real(root.resolve("second"), PROJECT);
        Files.copy(first.project.resolve("shop.duckdb"), second.project.resolve("shop.duckdb"));
        second.env.put("COLUMN", "id");
        InvocationResult retried = second.invoke(retry(command, failed));

        assertThat(retried.error()).isNull();
        assertThat(statuses(retried)).containsExactlyInAnyOrder("flaky success", "child success", "flaky_test pass");
        assertThat(second.query("select settings from child")).containsExactly("eu True");
        assertThat(second.seen.calls).containsExactly("started", "finished");
    }

    @Test
    void isNoSuccessWhenOnlyAHookFailed() throws IOException {
        Bench bench = Bench.real(
                root,
                Map.of(
                        "dbt_project.yml", "{name: shop, profile: shop, on-run-end: [select nope]}",
                        "models/done.sql", "select 1 as id"));
        DbtCommand command = DbtCommand.parse("run");

        InvocationResult failed = bench.invoke(Request.of(command));
        InvocationResult retried = bench.invoke(retry(command, failed));

        assertThat(failed.error())
                .startsWith("The hook shop-on-run-end-0 failed: ")
                .contains("nope");
        assertThat(retried.status()).isEqualTo(InvocationResult.Status.FAILED);
        assertThat(retried.error()).contains("the hook shop-on-run-end-0 has not succeeded");
    }

    private static Request retry(DbtCommand command, InvocationResult earlier) {
        Set<String> done = earlier.nodes().stream()
                .filter(node -> node.outcome() == Outcome.OK)
                .map(NodeResult::id)
                .collect(Collectors.toSet());
        return new Request(command, null, false, done, 0);
    }
}
