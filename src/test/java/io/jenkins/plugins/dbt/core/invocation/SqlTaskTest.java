package io.jenkins.plugins.dbt.core.invocation;

import static io.jenkins.plugins.dbt.core.invocation.Bench.statuses;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Outcome;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult.Status;
import io.jenkins.plugins.dbt.core.process.StopMode;
import io.jenkins.plugins.dbt.core.sql.HistoryTable;
import io.jenkins.plugins.dbt.core.sql.Sql;
import io.jenkins.plugins.dbt.testing.Postgres;
import io.jenkins.plugins.dbt.testing.RealDbt;
import io.jenkins.plugins.dbt.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Scripts and history tables through real dbt, on DuckDB and PostgreSQL. Results are read in another session. */
@Tag("slow")
@Tag(RealDbt.EVERY_VERSION)
class SqlTaskTest {
    @RegisterExtension
    static final Postgres POSTGRES = new Postgres();

    private static final Request CONTEXT = Request.of(DbtCommand.parse("compile"));
    private static final String ODD = "{{ a }} {% b %} {# c #} %s ? ; $HOME \\n é😀";
    private static final String SCRIPT = """
            -- Who's there; {{ nobody }}
            create table notes (id int primary key, note text);
            insert into notes values (1, 'ODD'), (2, $x$it's; $$ $x$), (3, E'it\\'s;');
            /* a /* nested; */ comment; */
            vacuum notes;
            select * from notes where id % 2 = 1;
            begin;
            update notes set note = 'lost';
            insert into notes values (1, 'hunter22');
            commit;
            drop table notes
            """.replace("ODD", ODD).replace("\n", "\r\n");

    /** The source of the history, with a name that needs every kind of quoting. */
    private static final String TABLE = "\"Raw.Data\".\"it's \"\"Orders\"\" {{ é }}\"";

    private static final String HISTORY = TABLE.replaceFirst("\"$", "_history\"");

    @TempDir
    Path root;

    @Test
    void aScriptOnDuckDbNeedsOnlyAProfile() throws Exception {
        Bench bench = Bench.real(root, Map.of());
        Files.delete(bench.project.resolve("dbt_project.yml"));
        if (RealDbt.isAtLeast("2.0")) {
            assertThat(bench.invoker().invoke(CONTEXT, script(SCRIPT)).error()).isEqualTo(SqlTask.NEEDS_VERSION_1);
        }
        RealDbt.assumeBefore("2.0", "Python objects in Jinja");

        InvocationResult failed = checkScript(bench, bench::query);

        Set<String> done = failed.nodes().stream()
                .filter(node -> node.outcome() == Outcome.OK)
                .map(NodeResult::id)
                .map(id -> id.replace("notes", "****"))
                .collect(Collectors.toSet());
        assertThat(statuses(bench.invoker().invoke(CONTEXT, SqlTask.of(Sql.ofScript(SCRIPT, null), done))))
                .as("a retry, with a secret in the names of what is done")
                .startsWith("5 begin skipped");
    }

    @Test
    void aScriptOnPostgresTakesTheProfileOfTheProjectAndIsCancelled() throws Exception {
        Bench bench = Bench.real(
                root,
                Map.of("profiles.yml", POSTGRES.profiles() + "other: {}", "models/broken.sql", "{{ ref('nothing') }}"));
        checkScript(bench, POSTGRES::query);

        Invoker invoker = bench.invoker();
        FutureTask<InvocationResult> task = new FutureTask<>(() -> invoker.invoke(
                CONTEXT, script("delete from notes where id = 1; select pg_sleep(300); delete from notes")));
        Bench.Running running = new Bench.Running(new Thread(task), task, bench.seen);
        running.thread().start();
        Bench.await(() -> POSTGRES.isSleeping() && bench.seen.sawRunning("statement.sql.2 select pg_sleep"));
        assertThat(bench.seen.totalNodes).hasValue(3);
        running.stop(StopMode.GRACEFUL);

        assertThat(running.result().status()).isEqualTo(Status.STOPPED);
        assertThat(statuses(running.result()))
                .containsExactly(
                        "1 delete from notes success", "2 select pg_sleep interrupted", "3 delete from notes skipped");
        Bench.await(() -> !POSTGRES.isSleeping());
        assertThat(POSTGRES.query("select count(*) from notes")).containsExactly("2");
    }

    private static InvocationResult checkScript(Bench bench, Function<String, List<String>> warehouse)
            throws IOException {
        bench.secrets.add("hunter22");

        InvocationResult result = bench.invoker().invoke(CONTEXT, script("\uFEFF" + SCRIPT));

        assertThat(result.nodes())
                .as(bench.seen.console())
                .extracting(node -> node.name() + " " + node.status() + " " + node.rowsAffected())
                .containsExactly(
                        "1 create table notes success null",
                        "2 insert into notes success 3",
                        "3 vacuum notes success null",
                        "4 select success 2",
                        "5 begin skipped null",
                        "6 update notes skipped null",
                        "7 insert into notes error null",
                        "8 commit skipped null",
                        "9 drop table notes skipped null");
        NodeResult failed = result.nodes().get(6);
        assertThat(List.of(result.nodes().get(1), failed))
                .extracting(NodeResult::durationMs)
                .doesNotContainNull();
        assertThat(failed.compiledSql()).isEqualTo("insert into notes values (1, '****')");
        assertThat(result.status()).isEqualTo(Status.FAILED);
        assertThat(result.error())
                .startsWith("The statement 7 insert into notes failed: ")
                .containsIgnoringCase("duplicate key")
                .doesNotContain("macro", "script.sql");
        assertThat(warehouse.apply("select note from notes order by id")).containsExactly(ODD, "it's; $$ ", "it's;");
        return result;
    }

    @Test
    void aHistoryOnDuckDb() throws Exception {
        RealDbt.assumeBefore("2.0", "Python objects in Jinja");
        Bench bench = Bench.real(root, Map.of());
        String program = """
                import duckdb, sys
                for row in duckdb.connect(sys.argv[1]).execute(sys.argv[2]).fetchall():
                    print(*("" if value is None else value for value in row), sep="|")
                """;
        String python = RealDbt.bin().resolve("python").toString();
        String file = bench.project.resolve("shop.duckdb").toString();

        checkHistory(
                bench,
                sql -> Tools.output(List.of(python, "-c", program, file, sql))
                        .lines()
                        .toList());
    }

    @Test
    void aHistoryOnPostgres() throws Exception {
        Bench bench = Bench.real(root, Map.of("profiles.yml", POSTGRES.profiles()));
        checkHistory(bench, POSTGRES::query);

        POSTGRES.query("create table lead (_fivetran_synced date); create table lead_history (id int)");
        assertThat(bench.invoker().invoke(CONTEXT, history("LEAD")).error())
                .startsWith("The table \"public\".\"lead_history\" exists and is not a history table")
                .endsWith("_history_recorded_at.");
    }

    private static void checkHistory(Bench bench, Function<String, List<String>> warehouse) throws IOException {
        Function<String, List<String>> sql =
                text -> warehouse.apply(text.replace("$H", HISTORY).replace("$T", TABLE));
        sql.apply("""
                create schema "Raw.Data";
                create table $T (id int, status text, "the ""Doc""\" json, tags int[], price numeric(6, 1),
                    day date, gone text, _fivetran_synced timestamp, rate numeric(8, 3) default 0.5)""");
        assertThat(addedBy(bench)).as("empty at first").isZero();

        sql.apply("""
                insert into $T values (1, 'new', '{"a": 1}', array[1], 1.5, '2027-01-01', 'g', '2027-01-01 10:00', 0.5),
                    (2, null, null, null, null, null, null, '2027-01-02 10:00', 0.5)""");
        assertThat(addedBy(bench)).as("inserts").isEqualTo(2);

        sql.apply("""
                update $T set status = 'paid', _fivetran_synced = '2027-01-03 10:00' where id = 1;
                update $T set status = '' where id = 2;
                insert into $T (id, status, _fivetran_synced) values (3, 'late', '2026-12-31 10:00'),
                    (4, 'equal', '2027-01-02 10:00'), (4, 'equal', '2027-01-02 10:00'), (5, 'untimed', null)""");
        assertThat(addedBy(bench))
                .as("updates, a late row, equal times and identical rows")
                .isEqualTo(6);

        sql.apply("""
                create view reader as select id from $H;
                alter table $T add column "order" text[];
                alter table $T alter column _fivetran_synced type timestamptz;
                alter table $T alter column rate type numeric(4, 1);
                alter table $T alter column day type int using null;
                alter table $T drop column gone;
                alter table $T alter column id type bigint;
                alter table $T alter column price type numeric(9, 3);
                update $T set "order" = array['web'], price = 1.125, _fivetran_synced = '2027-01-04 10:00' where id = 1;
                insert into $T (id, status, _fivetran_synced) values (4, 'equal', '2027-01-02 10:00')""");
        assertThat(addedBy(bench)).as("columns added, dropped and changed").isEqualTo(2);
        assertThat(addedBy(bench)).as("running twice").isZero();

        assertThat(sql.apply("""
                        select status, cast(price as text), day__1, gone, "order"[1] from $H
                        where id = 1 order by _fivetran_synced"""))
                .containsExactly("new|1.500|2027-01-01|g|", "paid|1.500|2027-01-01|g|", "paid|1.125|||web");
        assertThat(sql.apply(pointInTime().replace("shop.orders_history", "$H")))
                .containsExactly("1|new", "2|", "3|late", "4|equal");
    }

    private static long addedBy(Bench bench) throws IOException {
        InvocationResult result = bench.invoker().invoke(CONTEXT, history(TABLE));
        assertThat(result.status()).as(bench.seen.console()).isEqualTo(Status.SUCCESS);
        return result.nodes().stream()
                .filter(node -> node.name().contains("add versions"))
                .findFirst()
                .map(NodeResult::rowsAffected)
                .orElseThrow();
    }

    private static String pointInTime() throws IOException {
        return Pattern.compile("```sql\n(select [^`]*_history[^`]*)```")
                .matcher(Files.readString(Path.of("docs/sql.md")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    private static SqlTask history(String table) {
        return SqlTask.of(Sql.ofHistory(new HistoryTable(table, "_FIVETRAN_SYNCED"), null), Set.of());
    }

    private static SqlTask script(String text) {
        return SqlTask.of(Sql.ofScript(text, null), Set.of());
    }
}
