package io.jenkins.plugins.dbt.bench;

import static org.assertj.core.api.Assertions.assertThat;

import hudson.model.Node;
import io.jenkins.plugins.dbt.DbtJenkins;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.testing.Postgres;
import io.jenkins.plugins.dbt.testing.TestClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.jvnet.hudson.test.JenkinsRule;
import org.jvnet.hudson.test.junit.jupiter.WithJenkins;

/**
 * This plugin, Jenkins' cron, Airflow, Cosmos and Dagster get the same work on the same dbt, one at a time.
 *
 * <p>{@code bench.peers} and {@code bench.cases} choose among them, with commas. {@code bench.samples} is the number of
 * slots in a case, {@code bench.backfill} that in the backfill, which 0 leaves out, and {@code bench.models} the most
 * models in a project.
 */
@WithJenkins
class PeersBench {
    @RegisterExtension
    static final Report REPORT = new Report();

    @RegisterExtension
    static final Postgres POSTGRES = new Postgres();

    private static final int SLOTS = Samples.wanted(2);
    private static final int BACKFILL_SLOTS = Integer.getInteger("bench.backfill", 20);
    private static final int LARGE_FACTOR = 3;
    private static final int BACKFILL_FACTOR = 2;
    private static final int START_FACTOR = 2;

    private enum Entrant {
        PLUGIN(Standings.PLUGIN),
        CRON("Jenkins' cron"),
        AIRFLOW("Airflow's BashOperator"),
        COSMOS("Airflow with Cosmos"),
        DAGSTER("Dagster");

        private final String title;

        Entrant(String title) {
            this.title = title;
        }
    }

    private final TestClock clock = TestClock.runningFrom("2027-01-02T01:00:00Z");
    private final Map<String, Contender> contenders = new LinkedHashMap<>();
    private final Map<PeersCase, Standings> ends = new EnumMap<>(PeersCase.class);
    private final Standings starts = new Standings(Samples::mean);

    /** For a run that is cut off. */
    private final Thread cleanUp = new Thread(() -> {
        Daemons.kill(ProcessHandle.current().descendants());
        POSTGRES.afterAll(null);
    });

    PeersBench() {
        DbtService.useClock(clock);
    }

    @Test
    void measure(JenkinsRule jenkins, @TempDir Path folder) throws Exception {
        Runtime.getRuntime().addShutdownHook(cleanUp);
        jenkins.jenkins.setSlaveAgentPort(-1);
        FileUtils.deleteDirectory(Daemons.LOGS.toFile());
        List<Workload> works = Workload.prepare(chosen("bench.cases", PeersCase.class), folder);
        TimedDbt dbt = TimedDbt.in(folder.resolve("bin"));
        Node agent = DbtJenkins.addAgent(jenkins);
        dbt.putOnPathOf(agent);
        PluginContender plugin = new PluginContender(jenkins, agent, clock);
        for (Entrant entrant : chosen("bench.peers", Entrant.class)) {
            Contender contender =
                    switch (entrant) {
                        case PLUGIN -> plugin;
                        case CRON -> new CronPeer(jenkins, folder);
                        case AIRFLOW -> new AirflowPeer("airflow_bash", folder, POSTGRES, dbt);
                        case COSMOS -> new AirflowPeer("airflow_cosmos", folder, POSTGRES, dbt);
                        case DAGSTER -> new DagsterPeer(folder, POSTGRES, dbt);
                    };
            contenders.put(entrant.title, contender);
            REPORT.heading(entrant.title + ": from each slot to the start of dbt, and to the end of the last node");
            for (Workload work : works) {
                time(entrant.title, contender, work, dbt);
            }
            contender.stop();
        }

        ends.forEach((kind, standings) -> standings.report(
                REPORT,
                kind.title() + ": from the slot to the end of the last node, median of " + SLOTS,
                kind == PeersCase.LARGE ? LARGE_FACTOR : Standings.LEVEL));
        starts.report(
                REPORT, "From the slot to the start of dbt, mean of all slots without a new commit", START_FACTOR);
        for (Workload work : works) {
            if (work.kind() == PeersCase.LARGE && BACKFILL_SLOTS > 0) {
                backfill(plugin, work, dbt);
            }
        }
    }

    /** Every contender begins with an empty database. */
    private void time(String name, Contender contender, Workload work, TimedDbt dbt) throws Exception {
        Files.deleteIfExists(GeneratedProject.database(work.folder()));
        if (contender.deploy(work)) {
            contender.slot(work);
        }
        for (int slot = 0; slot < SLOTS; slot++) {
            Timing timing = Timing.of(contender.slot(work), work, dbt, 1);
            REPORT.note(String.format(
                    Locale.ROOT,
                    "%-66s %,7.0f ms %,9.0f ms",
                    work.kind().title(),
                    timing.started(),
                    timing.finished()));
            ends.computeIfAbsent(work.kind(), kind -> new Standings(Standings::median))
                    .add(name, timing.finished());
            if (!work.kind().followsCommit()) {
                starts.add(name, timing.started());
            }
        }
    }

    private void backfill(PluginContender plugin, Workload work, TimedDbt dbt) throws Exception {
        REPORT.heading("A backfill of " + BACKFILL_SLOTS + " slots, one after another. "
                + work.kind().title());
        REPORT.note("Of the peers, only the one that was best at a single such slot runs it.");
        Standings job = new Standings(Standings::median);
        Standings step = new Standings(Standings::median);
        if (contenders.containsValue(plugin)) {
            job.add(Standings.PLUGIN, note("A dbt job", plugin.backfill(work, BACKFILL_SLOTS), work, dbt));
            plugin.stop();
            step.add(Standings.PLUGIN, note("dbtRun", plugin.backfillPipeline(work, BACKFILL_SLOTS), work, dbt));
        }
        Optional<String> best = ends.get(work.kind()).bestPeer();
        if (best.isPresent()) {
            Contender peer = contenders.get(best.get());
            peer.deploy(work);
            double theirs = note(best.get(), peer.backfill(work, BACKFILL_SLOTS), work, dbt);
            job.add(best.get(), theirs);
            step.add(best.get(), theirs);
        }
        job.report(REPORT, "The backfill, with a dbt job", BACKFILL_FACTOR);
        step.report(REPORT, "The backfill, with dbtRun in a Pipeline", BACKFILL_FACTOR);
    }

    private static double note(String name, Contender.Fired backfill, Workload work, TimedDbt dbt) throws IOException {
        double milliseconds = Timing.of(backfill, work, dbt, BACKFILL_SLOTS).finished();
        REPORT.figure(name, milliseconds, "ms");
        return milliseconds;
    }

    /** Those that a system property names, or else all. */
    private static <E extends Enum<E>> List<E> chosen(String property, Class<E> type) {
        List<E> all = List.of(type.getEnumConstants());
        String wanted = System.getProperty(property);
        if (wanted == null) {
            return all;
        }
        List<String> names = Arrays.asList(wanted.toUpperCase(Locale.ROOT).split(","));
        assertThat(names).as(property).isSubsetOf(all.stream().map(Enum::name).toList());
        return all.stream().filter(choice -> names.contains(choice.name())).toList();
    }

    @AfterEach
    void stop() throws IOException, InterruptedException {
        DbtService.useClock(Clock.systemUTC());
        for (Contender contender : contenders.values()) {
            contender.stop();
        }
        Runtime.getRuntime().removeShutdownHook(cleanUp);
    }
}
