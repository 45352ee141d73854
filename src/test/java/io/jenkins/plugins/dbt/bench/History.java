package io.jenkins.plugins.dbt.bench;

import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.ledger.AlertTable;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.lineage.Graph;
import io.jenkins.plugins.dbt.core.process.MemoryProfile;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.NewRun;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Fills a ledger with made-up runs, by the calls that real ones use. */
final class History {
    private static final Duration SPAN = Duration.ofDays(7);
    private static final int BATCH = 10_000;
    private static final int THREADS = 8;
    private static final long NODE_MS = 400;

    private final Ledger ledger;
    private final List<JobEntry> jobs;
    private final SplittableRandom random = new SplittableRandom(1);

    private Instant latestSlot = Instant.EPOCH;

    History(Ledger ledger) {
        this.ledger = ledger;
        jobs = ledger.jobs().all();
    }

    /** Spreads finished runs evenly over the last week and over the ledger's jobs. One in twenty has failed. */
    void addRuns(int count) {
        Duration step = SPAN.dividedBy(count);
        Instant first = Instant.now().minus(SPAN).minusSeconds(60);
        for (int batch = 0; batch < count; batch += BATCH) {
            IntStream numbers = IntStream.range(batch, Math.min(count, batch + BATCH));
            ledger.change(() -> numbers.forEach(number -> addRun(
                    jobs.get(number % jobs.size()),
                    first.plus(step.multipliedBy(number)),
                    List.of(nodeId(0)),
                    random.nextInt(20) == 0)));
            AlertTable alerts = ledger.alerts();
            alerts.setJudged(alerts.dueRuns(Instant.now(), Integer.MAX_VALUE).stream()
                    .map(AlertTable.Unjudged::runId)
                    .toList());
        }
    }

    /** Adds a successful run of a project with this many models, and gives its id. */
    long addLargeRun(int nodes) {
        Graph graph = new Graph(IntStream.range(0, nodes)
                .mapToObj(node -> new Graph.Node(
                        nodeId(node),
                        "m" + node,
                        "model",
                        "shop.main.m" + node,
                        "table",
                        node < THREADS
                                ? List.of()
                                : List.of(nodeId(node - THREADS), nodeId(random.nextInt(node - THREADS + 1)))))
                .toList());
        return addRunOf(
                graph,
                IntStream.range(0, nodes).mapToObj(History::nodeId).toList(),
                Instant.now().minusSeconds(3600));
    }

    /** Adds a successful run of the first job, which built these nodes of a graph, and gives its id. */
    long addRunOf(Graph graph, List<String> built, Instant slot) {
        return ledger.transaction(() -> {
            long id = addRun(jobs.get(0), slot, built, false);
            ledger.graphs().add(graph.hash(), graph);
            ledger.invocations()
                    .setGraph(ledger.invocations().of(id).all().get(0).id(), graph.hash());
            return id;
        });
    }

    /** Adds a run of this many nodes whose slot is now, and that is already finished. */
    void addRecentRun(int nodes) {
        List<String> ids = IntStream.range(0, nodes).mapToObj(History::nodeId).toList();
        latestSlot = Collections.max(List.of(Instant.now(), latestSlot.plusMillis(1)));
        ledger.change(() -> addRun(jobs.get(random.nextInt(jobs.size())), latestSlot, ids, false));
    }

    private long addRun(JobEntry job, Instant slot, List<String> ids, boolean failed) {
        int nodes = ids.size();
        long id = ledger.runs()
                .enqueue(NewRun.of(job, RunTrigger.SCHEDULE, null, new Window(slot.minusSeconds(60), slot)), slot);
        Instant start = slot.plusMillis(random.nextInt(2_000));
        Instant end = start.plusMillis(NODE_MS * nodes / THREADS + random.nextInt(5_000, 50_000));
        String error = failed ? "Database Error in model m0: relation \"raw.orders\" does not exist" : null;
        ledger.runs().start(id, (int) id, Map.of(), start);
        ledger.runs()
                .setCommit(
                        id,
                        "%08x"
                                .formatted(Long.hashCode(slot.getEpochSecond() / 3600 * 0x9E3779B97F4A7C15L))
                                .repeat(5));
        long invocation = ledger.invocations()
                .open(id, "0", Objects.requireNonNullElse(job.command(), "dbt build"))
                .id();
        ledger.invocations().setStarted(invocation, start);
        List<NodeResult> results = IntStream.range(0, nodes)
                .mapToObj(node -> new NodeResult(
                        ids.get(node),
                        failed ? "error" : "success",
                        start.plusMillis(3_000 + NODE_MS * (node / THREADS)),
                        random.nextLong(NODE_MS),
                        random.nextLong(100_000),
                        null,
                        "Thread-" + node % THREADS,
                        failed ? error : "SELECT",
                        null))
                .toList();
        InvocationResult result = new InvocationResult(
                failed ? InvocationResult.Status.FAILED : InvocationResult.Status.SUCCESS,
                failed ? 1 : 0,
                error,
                results,
                true,
                "1.11.7",
                random.nextLong(150_000_000, 900_000_000),
                MemoryProfile.EMPTY,
                null,
                null,
                List.of());
        ledger.invocations().setFinished(invocation, end);
        ledger.invocations().close(invocation, result);
        ledger.runs().summarize(id, ledger.invocations().of(id));
        ledger.runs().finish(id, failed ? RunStatus.FAILED : RunStatus.SUCCESS, error, end);
        return id;
    }

    private static String nodeId(int node) {
        return "model.shop.m" + node;
    }
}
