package io.jenkins.plugins.dbt.core.overview;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.command.Intent;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.ledger.LineageFinder.RunGraph;
import io.jenkins.plugins.dbt.core.lineage.Flow;
import io.jenkins.plugins.dbt.core.lineage.Scope;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.ProjectEntry;
import io.jenkins.plugins.dbt.core.run.Transformation;
import io.jenkins.plugins.dbt.core.schedule.Integrated;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Says which graph stands for a job or a project, and keeps those that are being looked at unpacked. */
public final class Lineages {
    private static final int MOST_JOBS_READ = 10;

    private final Ledger ledger;

    /** A flow of 5,000 models takes about 10 MB. */
    private final Memo<FlowKey, Flow> flows = new Memo<>(6);

    private final Memo<ScopeKey, Optional<List<String>>> scopeConnectors = new Memo<>(10_000);

    /**
     * Where a graph comes from.
     *
     * @param run null for a project's Save &amp; Test
     * @param at the run's slot, or the time of the test; null for a manual run
     */
    public record Origin(
            String hash,
            @CheckForNull Long run,
            @CheckForNull Instant at) {
        private static Origin of(RunGraph graph) {
            return new Origin(graph.hash(), graph.run(), graph.slot());
        }
    }

    private record FlowKey(String hash, Map<String, String> connectors) {}

    private record ScopeKey(
            FlowKey flow,
            List<String> outputs,
            @CheckForNull Long run) {}

    public Lineages(Ledger ledger) {
        this.ledger = ledger;
    }

    /** Empty if retention has just removed the graph. */
    public Optional<Flow> flow(String hash, Map<String, String> connectors) {
        return Optional.of(hash)
                .filter(ledger.graphs()::has)
                .map(present -> flows.get(
                        new FlowKey(hash, connectors),
                        () -> new Flow(ledger.graphs().find(hash).orElseThrow(), connectors)));
    }

    /** The job's last success, else its latest run, else the Save &amp; Test of the project whose connection it uses. */
    public Optional<Origin> ofJob(JobEntry job, @CheckForNull ProjectEntry project) {
        return ledger.lineage()
                .lastSuccess(job.id())
                .or(() -> ledger.lineage().latest(job.id()))
                .map(Origin::of)
                .or(() -> Optional.ofNullable(project)
                        .filter(it -> !ledger.transformations().hasOwnConnection(job.id()))
                        .flatMap(Lineages::tested));
    }

    /** Those of a project's jobs that use its connection. The others say nothing about its graph or its warehouse. */
    public List<JobEntry> connected(ProjectEntry project, List<JobEntry> jobs) {
        Set<Long> apart = Set.copyOf(ledger.transformations().withOwnConnection(project.id()));
        return jobs.stream().filter(job -> !apart.contains(job.id())).toList();
    }

    /** The newest of the project's Save &amp; Test and the last successes of these jobs, else a latest run. */
    public Optional<Origin> ofProject(ProjectEntry project, List<JobEntry> jobs) {
        List<JobEntry> connected = connected(project, jobs);
        Comparator<Origin> byTime = Comparator.comparing(Origin::at, Comparator.nullsFirst(Comparator.naturalOrder()));
        Stream<RunGraph> successes =
                ledger
                        .lineage()
                        .lastToSucceed(connected.stream().map(JobEntry::id).toList(), MOST_JOBS_READ)
                        .stream()
                        .flatMap(job -> ledger.lineage().lastSuccess(job).stream());
        return Stream.concat(tested(project).stream(), successes.map(Origin::of))
                .max(byTime)
                .or(() -> connected.stream()
                        .flatMap(job -> ofJob(job, null).stream())
                        .max(byTime));
    }

    private static Optional<Origin> tested(ProjectEntry project) {
        return Optional.ofNullable(project.graphHash()).map(hash -> new Origin(hash, null, project.graphAt()));
    }

    /** What a job works on: its output models, or else what it has reported since the slot of its graph. */
    public List<String> work(JobEntry job, List<String> outputs, Origin origin) {
        Instant slot = origin.at();
        return outputs.isEmpty() && origin.run() != null && slot != null
                ? ledger.latest().nodesSince(job.id(), slot)
                : outputs;
    }

    /** How many connectors feed a job; empty while it has no graph. It costs a few look-ups until the job runs again. */
    public Optional<Integer> connectorCount(
            JobEntry job, Transformation transformation, @CheckForNull ProjectEntry project) {
        return connectors(job, transformation, project).map(List::size);
    }

    /** Those that the schedule lists, or else those that feed anything that the job may build. */
    public List<String> awaitedConnectors(JobEntry job, Integrated schedule) {
        if (!schedule.connectors().isEmpty()) {
            return schedule.connectors();
        }
        Transformation transformation = ledger.transformations().of(job.id());
        ProjectEntry project = ledger.projects().ofJob(job.id()).orElse(null);
        if (!transformation.outputs().isEmpty() || repeatsItsLastSuccess(job)) {
            return connectors(job, transformation, project).orElse(List.of());
        }
        // A Pipeline may build other models each time. With no node named, the scope is the whole graph.
        boolean pipeline = job.planId() == null && hasSucceeded(job);
        List<String> work = pipeline ? ledger.latest().nodesSince(job.id(), Instant.EPOCH) : List.of();
        return ofJob(job, project)
                .flatMap(origin -> flow(origin.hash(), project == null ? Map.of() : project.connectors()))
                .map(flow -> Scope.of(flow, work, List.of()).connectors())
                .orElse(List.of());
    }

    private boolean hasSucceeded(JobEntry job) {
        return !ledger.find().recentSuccesses(job.id(), 1).isEmpty();
    }

    /** A selection such as {@code source_status:fresher+} builds other models each time. */
    private boolean repeatsItsLastSuccess(JobEntry job) {
        try {
            return hasSucceeded(job)
                    && ledger.plans()
                            .find(job.planId())
                            .filter(plan -> plan.steps().stream()
                                    .map(Intent::new)
                                    .allMatch(intent -> intent.hasFixedSelection(Map.of())))
                            .isPresent();
        } catch (BadInputException cannotRun) {
            return false;
        }
    }

    private Optional<List<String>> connectors(
            JobEntry job, Transformation transformation, @CheckForNull ProjectEntry project) {
        Map<String, String> connectors = project == null ? Map.of() : project.connectors();
        List<String> outputs = transformation.outputs();
        return ofJob(job, project)
                .flatMap(origin -> scopeConnectors.get(
                        new ScopeKey(
                                new FlowKey(origin.hash(), connectors),
                                outputs,
                                outputs.isEmpty() ? origin.run() : null),
                        () -> flow(origin.hash(), connectors)
                                .map(flow -> Scope.of(flow, work(job, outputs, origin), outputs)
                                        .connectors())));
    }
}
