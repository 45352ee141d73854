package io.jenkins.plugins.dbt.core.lineage;

import io.jenkins.plugins.dbt.core.artifact.Outcome;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The latest results laid over a scope: what failed, and what is stale because of that. */
public final class Health {
    /** From the one that most needs attention. */
    private static final List<Outcome> BY_URGENCY =
            List.of(Outcome.ERROR, Outcome.RUNNING, Outcome.WARNING, Outcome.UNKNOWN, Outcome.SKIPPED, Outcome.OK);

    private final Flow flow;
    private final Map<String, Latest> results;
    private final List<String> failed;
    private final Set<String> stale;

    /** @param results by the id of a node or test */
    public Health(Scope scope, Map<String, Latest> results) {
        this.flow = scope.flow();
        this.results = Map.copyOf(results);
        failed = results.entrySet().stream()
                .filter(result -> result.getValue().outcome() == Outcome.ERROR)
                .flatMap(result -> flow.bearers(result.getKey()).stream())
                .filter(id -> scope.has(id))
                .distinct()
                .sorted(Comparator.comparing(flow::depth).thenComparing(Comparator.naturalOrder()))
                .toList();
        stale = flow.downstream(failed.stream().flatMap(this::heldBack).toList());
        stale.removeIf(id -> is(id, Outcome.ERROR));
    }

    /** A failed test leaves its model built, so it holds back only the children that dbt skipped for it. */
    private Stream<String> heldBack(String id) {
        if (is(id, Outcome.ERROR)) {
            return flow.children(id).stream();
        }
        return Flow.reach(
                        List.of(id),
                        it -> it.equals(id) || isEphemeral(it) ? flow.children(it) : List.of(),
                        Flow.ANY_DEPTH)
                .stream()
                .filter(child -> !child.equals(id) && is(child, Outcome.SKIPPED));
    }

    private boolean isEphemeral(String id) {
        return flow.has(id) && flow.node(id).isEphemeral();
    }

    private boolean is(String id, Outcome outcome) {
        return result(id).filter(result -> result.outcome() == outcome).isPresent();
    }

    /**
     * Of a node or a test. A connector has the worst freshness of its sources. An ephemeral model has none, although
     * dbt 2.0 reports it as skipped.
     */
    public Optional<Latest> result(String id) {
        if (flow.has(id) && Role.of(flow.node(id)) == Role.CONNECTOR) {
            return flow.children(id).stream()
                    .flatMap(source -> result(source).stream())
                    .min(Comparator.comparing(result -> BY_URGENCY.indexOf(result.outcome())));
        }
        return Optional.ofNullable(results.get(id))
                .filter(result -> !isEphemeral(id) || result.outcome() == Outcome.ERROR);
    }

    /** The ids of the node's tests, from the one that most needs attention to those that have not run. */
    public List<String> tests(String id) {
        return flow.tests(id).stream()
                .sorted(Comparator.comparing(test ->
                        result(test).map(it -> BY_URGENCY.indexOf(it.outcome())).orElse(BY_URGENCY.size())))
                .toList();
    }

    /** The nodes of the scope that failed or have a failed test, from upstream to downstream. */
    public List<String> failed() {
        return failed;
    }

    /** Whether a failure upstream keeps new data from the node. It may lie outside the scope. */
    public boolean isStale(String id) {
        return stale.contains(id);
    }

    public long staleModels() {
        return stale.stream().filter(id -> Role.of(flow.node(id)).isModel()).count();
    }

    public long staleExposures() {
        return stale.stream()
                .filter(id -> Role.of(flow.node(id)) == Role.EXPOSURE)
                .count();
    }

    /** The failed nodes because of which this one is stale. */
    public List<String> causes(String id) {
        Set<String> upstream = flow.upstream(List.of(id));
        return failed.stream()
                .filter(cause -> isStale(id) && heldBack(cause).anyMatch(upstream::contains))
                .toList();
    }

    /** The failed nodes and the stale ones. */
    Set<String> affected() {
        Set<String> affected = new HashSet<>(stale);
        affected.addAll(failed);
        return affected;
    }
}
