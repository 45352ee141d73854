package io.jenkins.plugins.dbt.core.invocation;

import static io.jenkins.plugins.dbt.core.invocation.Bench.statuses;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Outcome;
import io.jenkins.plugins.dbt.core.artifact.Totals;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Options;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult.Status;
import io.jenkins.plugins.dbt.core.lineage.Graph;
import io.jenkins.plugins.dbt.core.process.DebugReport;
import io.jenkins.plugins.dbt.testing.RealDbt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What real dbt does when it is left to finish. */
@Tag("slow")
@Tag(RealDbt.EVERY_VERSION)
class InvokerTest {
    private static final Instant NOON = Instant.parse("2027-01-02T12:00:00Z");

    private static final boolean VERSION_2 = RealDbt.isAtLeast("2.0");

    @TempDir
    Path root;

    @Test
    void reportsNodesRowsMemoryGraphAndArtifactsOfABuild() throws IOException {
        Bench bench = Bench.real(
                root,
                Map.of(
                        "seeds/people.csv", "id\n1\n1\n2\n",
                        "models/inner.sql", "{{ config(materialized='ephemeral') }} select * from {{ ref('people') }}",
                        "models/orders.sql", """
                        {% if execute %}{{ print('') }}{{ print('{}') }}{{ print('x' * 1000000) }}{% endif %}
                        select *, '{{ var("slot_start") }} {{ env_var("DBT_SLOT_END") }}' as slot from {{ ref('inner') }}
                        """,
                        "tests/doubled.sql",
                                "{{ config(severity='warn') }} select * from {{ ref('orders') }} where id = 1"));
        Request request =
                new Request(DbtCommand.parse("build"), new Window(NOON.minusSeconds(3600), NOON), false, null, 0);

        InvocationResult result = bench.invoke(request);

        assertThat(result.error()).isNull();
        assertThat(result.status()).isEqualTo(Status.SUCCESS);
        assertThat(statuses(result)).containsExactly("people success", "orders success", "doubled warn");
        assertThat(Totals.of(result.nodes())).isEqualTo(new Totals(2, 1, 0, 0, 0, 0, 3L));
        assertThat(result.nodes().get(2).failures()).isEqualTo(2);
        assertThat(result.nodes()).allMatch(node -> node.startedAt() != null && node.durationMs() != null);
        assertThat(result.dbtVersion()).matches("\\d+\\.\\d+\\.\\d+(-.+)?");
        assertThat(result.peakMemoryBytes()).isBetween(50L << 20, 2L << 30);
        assertThat(result.memory().points()).hasSizeBetween(VERSION_2 ? 1 : 2, 60);
        assertThat(result.graph())
                .extracting(graph -> graph.edges().size(), Graph::hash)
                .containsExactly(3, result.graphHash());
        assertThat(result.artifacts()).containsExactly("run_results.json", "manifest.json");
        assertThat(bench.seen.artifactText("run_results.json"))
                .isEqualTo(Files.readString(bench.project.resolve("target/run_results.json")))
                .contains(bench.seen.invocationId.get());
        assertThat(bench.seen.calls).containsExactly("started", "finished");
        assertThat(bench.seen.totalNodes).hasValue(VERSION_2 ? null : Integer.valueOf(3));
        assertThat(bench.seen.changes).extracting(NodeResult::name).containsOnly("people", "orders", "doubled");
        assertThat(bench.seen.console())
                .contains(
                        VERSION_2 ? "seed  main.people" : "1 of 3 OK loaded seed",
                        "\n\n{}\n" + "x".repeat(1_000_000) + "\n")
                .doesNotContain("\u001b", "--log-level", "no longer supported");
        assertThat(bench.query("select distinct slot from orders"))
                .containsExactly("2027-01-02T11:00:00Z 2027-01-02T12:00:00Z");
        assertThat(bench.scratchFiles()).isEmpty();

        bench.seen.knownGraphs.add(result.graphHash());
        InvocationResult docs =
                bench.invoke(new Request(DbtCommand.parse("docs generate"), new Window(NOON, NOON), true, null, 0));

        assumeHas(docs, "docs generate");
        assertThat(docs.status()).isEqualTo(Status.SUCCESS);
        assertThat(docs.built()).isFalse();
        assertThat(docs.graphHash()).isEqualTo(result.graphHash());
        assertThat(docs.graph()).isNull();
        assertThat(docs.artifacts()).contains("catalog.json");
    }

    @Test
    void givesVarsTheMeaningThatDbtWouldAndSecretsToNobody() throws IOException {
        String secret = "p@ss \"wörd\"/\\'1\nsecond-line-9";
        String hostile = "it's \"$HOME\" `id` $(id) \\ ; ${X}\r\n日本語 😀";
        Bench bench = Bench.real(root, Map.of("models/leak.sql", """
                {% for name in ['day', 'zip', 'number', 'flag', 'nothing', 'list', 'slot_end'] if execute %}
                  {{ print(name ~ '=' ~ [var(name)]) }}
                {% endfor %}
                {{ print('hostile=' ~ local_md5(var('hostile'))) }}
                {{ print(var('secret') ~ tojson(var('secret')) ~ var('secret') | urlencode ~ var('token')) }}
                {{ config(alias=var('token')) }}
                select "{{ var('token') }}" /* {{ var('secret') }} */
                """));
        bench.secrets.add(secret);
        bench.env.put("DBT_ENV_SECRET_TOKEN", "tok_31337");
        String vars = "day: 2027-01-02\nzip: '007'\nnumber: 1_000\nflag: no\nnothing:\nlist: [1, a b]\nslot_end: mine\n"
                + "token: tok_31337\nsecret: " + Json.MAPPER.writeValueAsString(secret)
                + "\nhostile: " + Json.MAPPER.writeValueAsString(hostile);
        DbtCommand command =
                DbtCommand.parse("--debug run").withDefaults(new Options(null, null, null, null, vars, 2, true));

        InvocationResult result = bench.invoke(new Request(command, new Window(null, NOON), false, null, 0));

        assertThat(bench.seen.console())
                .contains(VERSION_2 ? "day=['2027-01-02']" : "day=[datetime.date(2027, 1, 2)]")
                .contains(VERSION_2 ? "flag=['no']" : "flag=[False]", "zip=['007']", "number=[1000]")
                .contains("nothing=[None]", "list=[[1, 'a b']]", "slot_end=['mine']")
                .contains("hostile="
                        + bench.query("select md5(decode(unhex('"
                                        + HexFormat.of().formatHex(hostile.getBytes(UTF_8)) + "')))")
                                .get(0));
        assertThat(result.error()).startsWith("The model leak failed: ").contains("****");
        assertThat(result.nodes().get(0).compiledSql()).contains("select \"****\" /* **** */");
        String manifest = bench.seen.artifactText("manifest.json");
        assertThat(Json.MAPPER
                        .readTree(manifest)
                        .at("/nodes/model.shop.leak/alias")
                        .asText())
                .isEqualTo("****");
        assertThat(List.of(
                        bench.seen.console(),
                        bench.seen.changes.toString(),
                        result.toString(),
                        manifest,
                        bench.seen.artifactText("run_results.json")))
                .allSatisfy(text -> assertThat(text).doesNotContain("tok_31337", "p@ss", "p%40ss", "second-line-9"));
        assertThat(bench.scratchFiles()).isEmpty();
    }

    @Test
    void namesTheCauseAndShowsNoOldNodesWhenDbtCannotBegin() throws IOException {
        Bench bench = Bench.real(root, Map.of("models/orders.sql", "select 1 as id"));
        assertThat(statuses(bench.invoke("run"))).containsExactly("orders success");

        assertFailsWithoutNodes(
                bench.invoke("run --target prod"), VERSION_2 ? "target 'prod' not found" : "a target named 'prod'");
        assertFailsWithoutNodes(bench.invoke("build --select tag:typo"), "The selector tag:typo matches no node");
        assertFailsWithoutNodes(bench.invoke("run --no-such-flag"), "--no-such-flag");

        bench.write("models/orders.sql", "select * from {{ ref('nowhere') }}");
        InvocationResult unparsed = bench.invoke("run");
        assertFailsWithoutNodes(unparsed, VERSION_2 ? "nowhere" : "depends on a node named 'nowhere'");
        // dbt 2.0 writes its artifacts even so.
        assertThat(unparsed.artifacts()).hasSize(VERSION_2 ? 2 : 0);
        assertThat(unparsed.graphHash() != null).isEqualTo(VERSION_2);
        assertThat(Files.exists(bench.project.resolve("target/run_results.json")))
                .isEqualTo(VERSION_2);
    }

    @Test
    void comparesWithABaselineThatLiesInTheTargetFolder() throws IOException {
        Bench bench = Bench.real(
                root,
                Map.of(
                        "models/a.sql", "select 1 as id",
                        "models/b.sql", "select * from {{ ref('a') }}",
                        "models/c.sql", "select 1 as id",
                        "selectors.yml", """
                        selectors:
                          - {name: changed, definition: 'state:modified+'}
                          - {name: mistyped, definition: 'tag:typo'}
                        """));
        assertFailsWithoutNodes(bench.invoke("build --selector mistyped"), "The selector mistyped matches no node");

        String criterion = RealDbt.isAtLeast("1.12") && !VERSION_2 ? "selector:changed" : "state:modified+";
        for (String selection : List.of("--select " + criterion, "--selector changed")) {
            InvocationResult unchanged = bench.invoke("build --state target " + selection);
            assertThat(unchanged.error()).isNull();
            assertThat(unchanged.nodes()).isEmpty();
        }

        bench.write("models/a.sql", "select 2 as id");
        InvocationResult edited = bench.invoke("build --select state:modified+ --exclude tag:unused --state target");
        assertThat(edited.error()).isNull();
        assertThat(statuses(edited)).containsExactly("a success", "b success");

        bench.write("none/manifest.json", Deferral.EMPTY_MANIFEST);
        InvocationResult allNew = bench.invoke("build --selector changed --state none --defer");
        assertThat(allNew.nodes()).as(bench.seen.console()).hasSize(3);
    }

    @Test
    void tellsFreshWarningStaleAndBrokenSourcesApart() throws IOException {
        Bench bench = Bench.real(root, Map.of("models/sources.yml", """
                sources:
                  - name: raw
                    database: system
                    schema: information_schema
                    config:
                      freshness: {warn_after: {count: 1, period: day}, error_after: {count: 9, period: day}}
                    tables:
                      - {name: fresh, identifier: schemata, config: {loaded_at_field: "date_trunc('hour', now())"}}
                      - {name: late, identifier: schemata, config: {loaded_at_field: "date_trunc('day', now()) - interval 3 day"}}
                      - {name: stale, identifier: schemata, config: {loaded_at_field: "timestamp '2001-01-01'"}}
                      - {name: broken, config: {loaded_at_field: loaded_at}}
                """.replace(
                        "config:", RealDbt.isAtLeast("1.10") ? "config:" : "<<:")));

        InvocationResult result = bench.invoke("source freshness");

        assumeHas(result, "source freshness");
        assertThat(statuses(result))
                .containsExactlyInAnyOrder(
                        "raw.fresh pass", "raw.late warn", "raw.stale error", "raw.broken runtime error");
        assertThat(result.error()).contains("The source raw.stale failed: Last loaded at 2001-01-01T", "raw.broken");
        assertThat(result.artifacts()).containsExactly("sources.json", "manifest.json");
        assertThat(bench.invoke("build --select source_status:fresher+ --state target")
                        .error())
                .isNull();
    }

    @Test
    void buildsTheBatchesOfEachSlotWithoutGapOrOverlap() throws IOException {
        Bench bench = Bench.real(root, Map.of("models/events.sql", """
                {{ config(materialized='table', event_time='seen') }}
                select timestamptz '2027-01-02 08:00:00Z' + interval 30 minute * n as seen from range(16) as r(n)
                """, "models/hourly.sql", """
                {{ config(materialized='incremental', incremental_strategy='microbatch', event_time='seen',
                          batch_size='hour', begin='2027-01-01') }}
                select seen, '{{ var("scheduled_for") }}' as slot from {{ ref('events') }}
                """));
        bench.env.put("TZ", "UTC");
        if (!RealDbt.isAtLeast("1.9")) {
            Request request = new Request(DbtCommand.parse("run"), new Window(Instant.EPOCH, NOON), true, null, 0);
            assertThat(bench.invoke(request).error()).startsWith("This dbt takes no event times");
        }
        RealDbt.assumeSince("1.9", "microbatch models");

        // The later slot goes first, as when the earlier one is rerun.
        for (Instant slot : List.of(NOON.plusSeconds(7200), NOON)) {
            Window window = new Window(slot.minusSeconds(7200), slot);
            InvocationResult result = bench.invoke(new Request(DbtCommand.parse("run"), window, true, null, 0));

            assertThat(statuses(result)).as(bench.seen.console()).containsExactly("events success", "hourly success");
            assertThat(bench.seen.changes)
                    .filteredOn(node -> node.name().equals("hourly") && node.outcome() == Outcome.OK)
                    .hasSize(1);
        }

        assertThat(bench.query("""
                select slot, strftime(min(seen) at time zone 'UTC', '%H:%M'), strftime(max(seen) at time zone 'UTC', '%H:%M'), count(*)
                from hourly group by slot order by slot
                """))
                .containsExactly("2027-01-02T12:00:00Z|10:00|11:30|4", "2027-01-02T14:00:00Z|12:00|13:30|4");
    }

    @Test
    void runsAMacroWithProfilesFromAnotherFolder() throws IOException {
        Bench bench = Bench.real(root, Map.of("models/a.sql", "select 1", "macros/greet.sql", """
                {% macro greet(name) %}{{ exceptions.raise_compiler_error('No greeting for ' ~ name) }}{% endmacro %}
                """));
        Path elsewhere = Files.createDirectory(root.resolve("secret files"));
        Files.move(bench.project.resolve("profiles.yml"), elsewhere.resolve("profiles.yml"));
        bench.profilesDir = elsewhere.toString();

        InvocationResult result = bench.invoke("dbt run-operation greet --args '{name: Zoë}'");

        assertThat(result.error()).contains("No greeting for Zoë");
        assertThat(statuses(result)).isEqualTo(VERSION_2 ? List.of() : List.of("greet error"));
    }

    @Test
    void runsPastedLinesThatNameTheirOwnFolders() throws IOException {
        Bench bench = Bench.real(root, Map.of());
        RealDbt.project(
                bench.project.resolve("nested"), Map.of("models/a.sql", "select {{ env_var('COLUMN', 'nope') }}"));
        String folders = " --project-dir nested --profiles-dir nested --target-path out";

        assertThat(statuses(bench.invoke("dbt run" + folders))).containsExactly("a error");
        bench.env.put("COLUMN", "1");
        InvocationResult retried = bench.invoke("dbt retry" + folders);

        assertThat(statuses(retried)).containsExactly("a success");
        assertThat(retried.artifacts()).contains("run_results.json");
        assertThat(bench.project.resolve("nested/out/run_results.json")).exists();
        assertThat(bench.invoke("dbt deps").dbtVersion()).matches("\\d+\\.\\d+\\.\\d\\S*");
        assertThat(bench.invoke("dbt debug --connection").error()).isNull();
        DebugReport report = new DebugReport();
        report.add(bench.seen.console());
        assertThat(report.hasProfile() && report.isConnected())
                .as(bench.seen.console())
                .isTrue();
        assertThat(report.value("path")).contains("shop.duckdb");
    }

    private static void assumeHas(InvocationResult result, String command) {
        if (VERSION_2) {
            assertFailsWithoutNodes(result, "This dbt lacks the command");
        }
        RealDbt.assumeBefore("2.0", command);
    }

    private static void assertFailsWithoutNodes(InvocationResult result, String cause) {
        assertThat(result.error()).contains(cause);
        assertThat(result.status()).isEqualTo(Status.FAILED);
        assertThat(result.nodes()).isEmpty();
    }
}
