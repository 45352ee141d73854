package io.jenkins.plugins.dbt.core.invocation;

import static io.jenkins.plugins.dbt.core.invocation.Bench.statuses;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Outcome;
import io.jenkins.plugins.dbt.core.artifact.Totals;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult.Status;
import io.jenkins.plugins.dbt.core.process.Patience;
import io.jenkins.plugins.dbt.core.process.StopMode;
import io.jenkins.plugins.dbt.testing.Postgres;
import io.jenkins.plugins.dbt.testing.RealDbt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Real dbt is stopped while the warehouse runs one of its queries. */
@Tag("slow")
@Tag(RealDbt.EVERY_VERSION)
class StopTest {
    @RegisterExtension
    static final Postgres POSTGRES = new Postgres();

    @TempDir
    Path root;

    @AfterEach
    void endQueries() throws InterruptedException {
        POSTGRES.query("select pg_terminate_backend(pid) from pg_stat_activity where wait_event = 'PgSleep'");
        Bench.await(() -> !POSTGRES.isSleeping());
    }

    @Test
    void cancelsTheQueryBehindAWrapperWithSigintIgnoredAndRetriesTheRest() throws Exception {
        Bench bench = chain();
        bench.useScript("dbt \"$@\"\nexit $?");
        bench.ignoreSigint();
        Bench.Running running = startUntilAsleep(bench, "run", "model.shop.d");

        running.stop(StopMode.GRACEFUL);
        InvocationResult stopped = running.result();

        assertThat(stopped.status()).isEqualTo(Status.STOPPED);
        Bench.await(() -> !POSTGRES.isSleeping());
        assertThat(statuses(stopped))
                .startsWith("a success", "b success", "c success")
                .hasSize(4);
        assertThat(stopped.nodes().get(3).outcome()).isIn(Outcome.ERROR, Outcome.UNKNOWN);
        assertThat(stopped.artifacts()).as("dbt had time to end by itself").contains("run_results.json");
        assertThat(stopped.nodes())
                .as("rows of a view, an empty table and a full one")
                .extracting(NodeResult::rowsAffected)
                .containsExactly(null, 0L, 5L, null);

        bench.env.put("SECONDS_ASLEEP", "0");
        Set<String> done = Set.of("model.shop.a", "model.shop.b", "model.shop.c");
        InvocationResult retried = bench.invoke(new Request(DbtCommand.parse("run"), null, false, done, 0));

        assertThat(statuses(retried)).containsExactly("d success", "e success");
    }

    @Test
    void keepsWhatWasFinishedWhenSomethingElseKillsDbt() throws Exception {
        Bench bench = chain();
        bench.useScript("echo $$ >dbt.pid\nexec dbt \"$@\"");
        Bench.Running running = startUntilAsleep(bench, "run", "model.shop.d");

        long pid = Long.parseLong(
                Files.readString(bench.project.resolve("dbt.pid")).strip());
        ProcessHandle.of(pid).orElseThrow().destroyForcibly();
        InvocationResult killed = running.result();

        assertThat(killed.status()).isEqualTo(Status.FAILED);
        assertThat(killed.error()).startsWith("dbt was killed, possibly out of memory");
        assertThat(statuses(killed)).containsExactly("a success", "b success", "c success", "d interrupted");
        assertThat(Totals.of(killed.nodes()).rowsAffected()).isEqualTo(5);
        assertThat(killed.peakMemoryBytes()).isGreaterThan(50L << 20);
        assertThat(killed.artifacts()).containsExactly("manifest.json");
    }

    @Test
    void doesNotCountAMicrobatchModelAsBuiltAfterItsFirstBatch() throws Exception {
        RealDbt.assumeSince("1.9", "microbatch models");
        Bench bench = Bench.real(root, Map.of("profiles.yml", POSTGRES.profiles(), "models/daily.sql", """
                {{ config(materialized='incremental', incremental_strategy='microbatch', event_time='day',
                          unique_key='day', batch_size='day', begin='2027-01-01') }}
                select date '2027-01-01' as day from pg_sleep({{ 300 if model.batch and model.batch.id == '20270102' else 0 }})
                """));
        Bench.Running running = startUntilAsleep(
                bench, "run --event-time-start 2027-01-01 --event-time-end 2027-01-03", "model.shop.daily");

        running.stop(StopMode.KILL);

        assertThat(statuses(running.result())).containsExactly("daily interrupted");
        assertThat(running.seen().changes).noneMatch(node -> node.outcome() == Outcome.OK);
    }

    @Test
    void keepsWhatWasFinishedOnDuckDb() throws Exception {
        Bench bench = Bench.real(root, Map.of("models/a.sql", "select 1 as id", "models/endless.sql", """
                {{ config(materialized='table') }}
                select max(hash(range, id)) as id from range(10000000000000), {{ ref('a') }}
                """));
        // A stop that comes just before the query cancels nothing, and then only the kill ends dbt.
        bench.patience = new Patience(Duration.ofSeconds(5), Patience.DEFAULT.lease());
        Bench.Running running = bench.start("run");
        Bench.await(() -> running.task().isDone()
                || running.seen().sawRunning("model.shop.endless")
                        && running.seen().changes.stream().anyMatch(node -> node.outcome() == Outcome.OK));

        running.stop(StopMode.GRACEFUL);

        InvocationResult stopped = running.result();
        assertThat(stopped.status()).isEqualTo(Status.STOPPED);
        assertThat(stopped.nodes())
                .as(stopped.nodes().toString())
                .extracting(node -> node.outcome() == Outcome.OK)
                .containsExactly(true, false);
    }

    private Bench chain() throws IOException {
        String table = "{{ config(materialized='table') }} ";
        return Bench.real(
                root,
                Map.of(
                        "profiles.yml",
                        POSTGRES.profiles(),
                        "models/a.sql",
                        "select generate_series(1, 5) as id",
                        "models/b.sql",
                        table + "select * from {{ ref('a') }} where false",
                        "models/c.sql",
                        table + "select * from {{ ref('a') }} union select * from {{ ref('b') }}",
                        "models/d.sql",
                        table + "select id from {{ ref('c') }}, pg_sleep({{ env_var('SECONDS_ASLEEP', '300') }})",
                        "models/e.sql",
                        "select * from {{ ref('d') }}"));
    }

    private static Bench.Running startUntilAsleep(Bench bench, String line, String sleeper)
            throws InterruptedException {
        Bench.Running running = bench.start(line);
        Bench.await(() -> running.task().isDone() || (running.seen().sawRunning(sleeper) && POSTGRES.isSleeping()));
        assertThat(running.task()).as(running.seen().console()).isNotDone();
        return running;
    }
}
