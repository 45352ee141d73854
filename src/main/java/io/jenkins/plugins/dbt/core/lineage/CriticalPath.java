package io.jenkins.plugins.dbt.core.lineage;

import io.jenkins.plugins.dbt.core.artifact.NodeIds;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Outcome;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the chain of nodes that determined when an invocation ended. */
public final class CriticalPath {
    private static final Comparator<Span> BY_END =
            Comparator.comparing(Span::end).thenComparing(Span::id);

    private final Map<String, List<String>> parents = new HashMap<>();
    private final Map<String, Span> spans = new HashMap<>();

    private record Span(String id, Instant end) {}

    private CriticalPath(Graph graph, List<NodeResult> results) {
        graph.nodes().forEach(node -> parents.put(node.id(), node.parents()));
        for (NodeResult result : results) {
            Instant start = result.startedAt();
            Long duration = result.durationMs();
            // A hook runs around the whole graph, so it would always be last and have nothing before it.
            if (start != null
                    && duration != null
                    && result.outcome() != Outcome.SKIPPED
                    && !NodeIds.isHook(result.id())) {
                spans.put(result.id(), new Span(result.id(), start.plusMillis(duration)));
            }
        }
    }

    /** Ids in the order in which they ran: the node that ended last, after the ancestor that it waited for longest. */
    public static List<String> of(Graph graph, List<NodeResult> results) {
        return new CriticalPath(graph, results).find();
    }

    private List<String> find() {
        Deque<String> path = new ArrayDeque<>();
        Set<String> seen = new HashSet<>();
        Optional<Span> step = spans.values().stream().max(BY_END);
        while (step.isPresent() && seen.add(step.get().id())) {
            path.addFirst(step.get().id());
            step = nearestAncestorsThatRan(step.get().id()).stream().max(BY_END);
        }
        return List.copyOf(path);
    }

    /** Looks through parents that have no result, such as ephemeral and unselected models. */
    private List<Span> nearestAncestorsThatRan(String id) {
        List<Span> found = new ArrayList<>();
        Set<String> visited = new HashSet<>();
        Deque<String> pending = new ArrayDeque<>(parents.getOrDefault(id, List.of()));
        while (!pending.isEmpty()) {
            String ancestor = pending.pop();
            if (spans.containsKey(ancestor)) {
                found.add(spans.get(ancestor));
            } else if (visited.add(ancestor)) {
                pending.addAll(parents.getOrDefault(ancestor, List.of()));
            }
        }
        return found;
    }
}
