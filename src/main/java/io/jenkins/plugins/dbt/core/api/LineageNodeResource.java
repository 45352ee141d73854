package io.jenkins.plugins.dbt.core.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.api.LineageResource.NameJson;
import io.jenkins.plugins.dbt.core.artifact.Column;
import io.jenkins.plugins.dbt.core.artifact.NodeIds;
import io.jenkins.plugins.dbt.core.engine.Refusals;
import io.jenkins.plugins.dbt.core.lineage.Flow;
import io.jenkins.plugins.dbt.core.lineage.Graph;
import io.jenkins.plugins.dbt.core.lineage.Health;
import io.jenkins.plugins.dbt.core.lineage.Latest;
import io.jenkins.plugins.dbt.core.lineage.Role;
import io.jenkins.plugins.dbt.core.lineage.Scope;
import io.jenkins.plugins.dbt.core.lineage.Selection;
import io.jenkins.plugins.dbt.core.lineage.Slowdown;
import io.jenkins.plugins.dbt.core.overview.Lineages.Origin;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code GET lineage/node} and {@code GET lineage/history}. */
final class LineageNodeResource {
    static final List<Route> ROUTES = List.of(
            Route.get("lineage/node", LineageNodeResource::node),
            Route.get("lineage/history", LineageNodeResource::history));

    private static final int MOST_NAMED = 10;

    record TestJson(String id, String name, @CheckForNull ResultJson latest) {}

    record ScheduleJson(
            String job,
            @CheckForNull String url,
            @CheckForNull String frequency,
            boolean paused) {}

    /** How to build the node in a manual run. Without a job, {@code refusal} says why that cannot be done. */
    record BuildJson(@CheckForNull String job, @CheckForNull String refusal, Map<Selection.Reach, String> select) {}

    record NodeJson(
            @JsonUnwrapped NameJson node,
            Role role,
            @CheckForNull String relation,
            @CheckForNull String description,
            @CheckForNull String file,
            @CheckForNull String owner,
            @CheckForNull ResultJson latest,
            @CheckForNull SyncJson lastSync,
            List<NameJson> staleBecause,
            List<Column> columns,
            boolean columnsAbridged,
            List<TestJson> tests,
            List<ScheduleJson> schedules,
            List<String> upstream,
            List<String> downstream,
            BuildJson build) {}

    /** @param usualMs set when this build was a slowdown */
    record PointJson(
            @JsonUnwrapped ResultJson result, @CheckForNull Long usualMs) {}

    private LineageNodeResource() {}

    static NodeJson node(Call call) {
        Fields query = Subject.query(call, "id");
        String id = query.requiredText("id");
        Subject subject = Subject.of(call, query);
        Flow flow = flowWith(subject, id);
        Map<String, Latest> results = subject.results();
        Scope scope = subject.scope(flow, results);
        Health health = new Health(scope, results);
        Graph.Node node = flow.node(id);
        Set<String> downstream = flow.downstream(List.of(id));
        List<JobEntry> builders = node.materialization() == null ? List.of() : builders(subject, id, downstream);
        return new NodeJson(
                NameJson.of(node),
                scope.role(id),
                node.relation(),
                node.about().description(),
                node.about().file(),
                node.about().owner(),
                ResultJson.of(health, id),
                SyncJson.of(node, subject.lastSyncs()),
                LineageResource.names(health.causes(id).stream().map(flow::node).toList(), MOST_NAMED),
                node.columns(),
                flow.columnsAbridged(),
                health.tests(id).stream()
                        .map(test -> new TestJson(test, NodeIds.name(test), ResultJson.of(health, test)))
                        .toList(),
                builders.stream().map(job -> schedule(call, job)).toList(),
                without(id, flow.upstream(List.of(id))),
                without(id, downstream),
                build(subject, builders, Selection.of(flow, id)));
    }

    private static Flow flowWith(Subject subject, String id) {
        return subject.flow()
                .filter(flow -> flow.has(id))
                .orElseThrow(() -> new ApiException(404, Texts.text("lineage.noNode", id)));
    }

    private static List<String> without(String id, Set<String> ids) {
        return ids.stream().filter(other -> !other.equals(id)).sorted().toList();
    }

    /** The jobs with an output that needs the node, and those without outputs that have been building it. */
    private static List<JobEntry> builders(Subject subject, String id, Set<String> downstream) {
        Call call = subject.call();
        Map<Long, List<String>> outputs = subject.outputs();
        Set<Long> reported = new HashSet<>(call.ledger().latest().jobsWith(id, subject.jobIds()));
        return subject.jobs().stream()
                .filter(job -> outputs.get(job.id()).isEmpty()
                        ? reported.contains(job.id()) && stillBuilds(call, job, id)
                        : outputs.get(job.id()).stream().anyMatch(downstream::contains))
                .limit(MOST_NAMED)
                .toList();
    }

    private static boolean stillBuilds(Call call, JobEntry job, String id) {
        return call.engine()
                .lineages()
                .ofJob(job, null)
                .map(Origin::at)
                .filter(slot -> call.ledger().latest().hasSince(job.id(), id, slot))
                .isPresent();
    }

    private static ScheduleJson schedule(Call call, JobEntry job) {
        return new ScheduleJson(
                job.name(),
                call.site().jobUrl(job).orElse(null),
                job.frequency().orElse(null),
                job.whyHalted().isPresent());
    }

    /** A job's or run's own job lends its target and vars. For a project, one that builds the node is preferred. */
    private static BuildJson build(Subject subject, List<JobEntry> builders, Map<Selection.Reach, String> select) {
        Call call = subject.call();
        List<JobEntry> candidates = Optional.ofNullable(subject.job())
                .map(List::of)
                .orElseGet(() -> Stream.concat(builders.stream(), subject.jobs().stream())
                        .toList());
        return candidates.stream()
                .filter(job -> refusal(call, job).isEmpty())
                .findFirst()
                .map(job -> new BuildJson(job.name(), null, select))
                .orElseGet(() -> new BuildJson(
                        null,
                        candidates.stream()
                                .findFirst()
                                .flatMap(job -> refusal(call, job))
                                .orElse(Texts.text("api.manual.needsJob")),
                        select));
    }

    private static Optional<String> refusal(Call call, JobEntry job) {
        return Refusals.ofOwnPlan(job).or(() -> call.lacks(Viewer.Right.BUILD, job));
    }

    static Map<String, List<PointJson>> history(Call call) {
        Fields query = Subject.query(call, "id");
        String id = query.requiredText("id");
        Subject subject = Subject.of(call, query);
        flowWith(subject, id);
        List<Latest> results = call.engine().nodeResults().history(id, subject.jobIds());
        return Map.of(
                "results",
                IntStream.range(0, results.size())
                        .mapToObj(i -> new PointJson(
                                ResultJson.of(results.get(i)),
                                Slowdown.usualMs(results.subList(0, i + 1)).orElse(null)))
                        .toList());
    }
}
