package io.jenkins.plugins.dbt.core.lineage;

import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Puts each drawn node in a column: right of its parents, and right of the nodes whose {@link Role} comes earlier. */
final class Ranks {
    private final Flow flow;
    private final List<String> inOrder;
    private final Map<String, Role> roles = new HashMap<>();
    private final Map<String, Integer> ranks = new HashMap<>();

    Ranks(Scope scope, Collection<String> ids) {
        flow = scope.flow();
        inOrder = ids.stream().sorted(Comparator.comparing(flow::depth)).toList();
        ids.forEach(id -> roles.put(id, scope.role(id)));
        // An output that feeds another model cannot stand in the last column of models.
        ids.stream()
                .filter(id -> roles.get(id) == Role.OUTPUT)
                .filter(id -> children(id).anyMatch(child -> roles.get(child).isModel()))
                .forEach(id -> roles.put(id, Role.INTERMEDIATE));

        Map<Role, Integer> floors = new EnumMap<>(Role.class);
        for (Role role : Role.values()) {
            floors.put(
                    role,
                    1
                            + highest(ranks.keySet().stream()
                                    .filter(id -> roles.get(id).compareTo(role) < 0)));
            inOrder.forEach(id ->
                    ranks.put(id, Math.max(floors.getOrDefault(roles.get(id), 0), 1 + highest(parents(id)))));
        }
        shortenEdges();
        List<Integer> used = ranks.values().stream().distinct().sorted().toList();
        ranks.replaceAll((id, rank) -> used.indexOf(rank));
    }

    /** A model whose parents are not drawn is better off beside its children. */
    private void shortenEdges() {
        for (int i = inOrder.size() - 1; i >= 0; i--) {
            String id = inOrder.get(i);
            if (roles.get(id) == Role.INTERMEDIATE
                    && parents(id).findAny().isEmpty()
                    && children(id).allMatch(child -> roles.get(child).isModel())) {
                children(id).map(ranks::get).min(Integer::compare).ifPresent(rank -> ranks.put(id, rank - 1));
            }
        }
    }

    private int highest(Stream<String> ids) {
        return ids.mapToInt(ranks::get).max().orElse(-1);
    }

    /** Without the edge that closes a cycle. */
    private Stream<String> parents(String id) {
        return flow.parents(id).stream().filter(it -> roles.containsKey(it) && flow.depth(it) < flow.depth(id));
    }

    private Stream<String> children(String id) {
        return flow.children(id).stream().filter(it -> roles.containsKey(it) && flow.depth(it) > flow.depth(id));
    }

    /** Counts from 0. */
    int of(String id) {
        return ranks.get(id);
    }

    /** What each column holds. */
    List<Role> headings() {
        Role[] headings = new Role[1 + highest(ranks.keySet().stream())];
        inOrder.stream()
                .sorted(Comparator.comparing(roles::get, Comparator.reverseOrder()))
                .forEach(id -> headings[of(id)] = roles.get(id));
        return List.of(headings);
    }
}
