package io.jenkins.plugins.dbt.core.lineage;

import io.jenkins.plugins.dbt.core.lineage.Pile.Item;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Draws nodes in layers from left to right, in the manner of Sugiyama. The long edges of a node share one lane, which
 * passes between the nodes of the columns that it crosses. Heights are in rows: a node with its margin takes one.
 */
public final class Layout {
    private static final double LANE_ROWS = 0.2;
    private static final int SWEEPS = 8;

    private final Flow flow;
    private final Ranks ranks;
    private final Map<String, Item> nodes = new LinkedHashMap<>();
    private final Map<String, List<Item>> lanes = new HashMap<>();
    private final List<Graph.Edge> edges = new ArrayList<>();

    /** How far down each column is taken. */
    private final double[] skyline;

    /** @param via the height at which the edge crosses each column between its ends */
    public record Route(String from, String to, List<Double> via) {
        public Route {
            via = List.copyOf(via);
        }
    }

    /** The same ids in the same order always give the same drawing. */
    public Layout(Scope scope, List<String> ids) {
        flow = scope.flow();
        ranks = new Ranks(scope, ids);
        skyline = new double[ranks.headings().size()];
        ids.forEach(id -> nodes.put(id, new Item(ranks.of(id), 1)));
        ids.forEach(id -> flow.children(id).stream().filter(nodes::containsKey).forEach(child -> connect(id, child)));
        islands().forEach(this::arrange);
    }

    private void connect(String from, String to) {
        edges.add(new Graph.Edge(from, to));
        List<Item> lane = lanes.computeIfAbsent(from, id -> new ArrayList<>(List.of(nodes.get(id))));
        int span = ranks.of(to) - ranks.of(from);
        while (lane.size() < span) {
            Item last = lane.get(lane.size() - 1);
            lane.add(link(last, new Item(last.column + 1, LANE_ROWS)));
        }
        if (span > 0) {
            link(lane.get(span - 1), nodes.get(to));
        }
    }

    private static Item link(Item left, Item right) {
        left.right.add(right);
        right.left.add(left);
        return right;
    }

    /** The connected parts, from the largest. Each is listed depth first, which is a good order to start from. */
    private List<List<Item>> islands() {
        List<List<Item>> islands = new ArrayList<>();
        Set<Item> seen = new HashSet<>();
        for (Item start : nodes.values()) {
            List<Item> island = new ArrayList<>();
            Deque<Item> pending = new ArrayDeque<>(List.of(start));
            while (!pending.isEmpty()) {
                Item item = pending.pop();
                if (seen.add(item)) {
                    island.add(item);
                    List<Item> next = neighbours(item);
                    for (int i = next.size() - 1; i >= 0; i--) {
                        pending.push(next.get(i));
                    }
                }
            }
            islands.add(island);
        }
        islands.removeIf(List::isEmpty);
        islands.sort(Comparator.comparing(island -> -island.size()));
        return islands;
    }

    private static List<Item> neighbours(Item item) {
        return Stream.concat(item.left.stream(), item.right.stream()).toList();
    }

    /** Lays an island out by itself, and then puts it under those before it. */
    private void arrange(List<Item> island) {
        NavigableMap<Integer, Pile> piles = new TreeMap<>();
        island.forEach(
                item -> piles.computeIfAbsent(item.column, column -> new Pile()).add(item));
        for (int sweep = 0; sweep < SWEEPS; sweep++) {
            piles.descendingMap().values().forEach(pile -> pile.order(item -> item.right));
            piles.values().forEach(pile -> pile.order(item -> item.left));
        }
        for (int sweep = 0; sweep < SWEEPS; sweep++) {
            piles.descendingMap().values().forEach(pile -> pile.order(Layout::neighbours));
            piles.values().forEach(pile -> pile.order(Layout::neighbours));
        }
        for (int sweep = 0; sweep < SWEEPS; sweep++) {
            piles.descendingMap().values().forEach(pile -> pile.align(Layout::neighbours));
            piles.values().forEach(pile -> pile.align(Layout::neighbours));
        }
        piles.values().forEach(Pile::straighten);
        double shift = piles.entrySet().stream()
                .mapToDouble(pile -> skyline[pile.getKey()] - pile.getValue().top())
                .max()
                .orElseThrow();
        island.forEach(item -> item.y += shift);
        piles.forEach((column, pile) -> skyline[column] = pile.bottom());
    }

    public List<Role> headings() {
        return ranks.headings();
    }

    public double height() {
        return rounded(Arrays.stream(skyline).max().orElse(0));
    }

    public int column(String id) {
        return ranks.of(id);
    }

    /** Of the node's middle. */
    public double y(String id) {
        return rounded(nodes.get(id).y);
    }

    public List<Route> routes() {
        return edges.stream()
                .map(edge -> new Route(
                        edge.from(),
                        edge.to(),
                        lanes.get(edge.from()).stream()
                                .skip(1)
                                .limit(Math.max(0, column(edge.to()) - column(edge.from()) - 1))
                                .map(item -> rounded(item.y))
                                .toList()))
                .toList();
    }

    private static double rounded(double rows) {
        return Math.round(rows * 100) / 100.0;
    }
}
