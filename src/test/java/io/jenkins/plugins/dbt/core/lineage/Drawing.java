package io.jenkins.plugins.dbt.core.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.testing.Graphs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the tests of this package share. */
final class Drawing {
    static final View WHOLE = new View(null, null, List.of(), false, View.DEFAULT_LIMIT, List.of());

    static final Flow SHOP = new Flow(Graphs.of("""
                    source:till.sales
                    source:desk.tickets
                    seed:products
                    stg_sales source:till.sales
                    stg_tickets source:desk.tickets
                    inner stg_sales
                    orders inner seed:products
                    revenue orders
                    support stg_tickets orders
                    exposure:board revenue
                    test:unique_sales stg_sales
                    unit_test:orders.adds_up orders
                    operation:hook"""), Map.of());

    private Drawing() {}

    static Scope whole(Graph graph) {
        return Scope.whole(new Flow(graph, Map.of()), List.of());
    }

    /** Takes short ids, each followed by its status. */
    static Health health(Scope scope, String... statuses) {
        Map<String, Latest> results = new HashMap<>();
        for (int i = 0; i < statuses.length; i += 2) {
            results.put(Graphs.id(statuses[i]), new Latest(1, statuses[i + 1], null, null, null));
        }
        return new Health(scope, results);
    }

    static List<String> names(Flow flow, List<String> ids) {
        return ids.stream().map(id -> flow.node(id).name()).toList();
    }

    /** Every edge is drawn once and leads right, no two nodes overlap, and no edge passes through a node. */
    static Layout assertReadable(Scope scope, List<String> ids) {
        Layout layout = new Layout(scope, ids);
        Map<Integer, List<Double>> columns = new HashMap<>();
        for (String id : ids) {
            List<Double> taken = columns.computeIfAbsent(layout.column(id), column -> new ArrayList<>());
            assertThat(taken).as(id).noneMatch(y -> Math.abs(y - layout.y(id)) < 0.98);
            assertThat(layout.y(id)).isBetween(0.49, layout.height() - 0.48);
            taken.add(layout.y(id));
        }
        assertThat(columns).hasSameSizeAs(layout.headings());
        assertThat(layout.routes()).hasSize((int) ids.stream()
                .flatMap(id -> scope.flow().parents(id).stream())
                .filter(ids::contains)
                .count());
        for (Layout.Route route : layout.routes()) {
            int first = layout.column(route.from()) + 1;
            assertThat(first + route.via().size()).as("%s", route).isEqualTo(layout.column(route.to()));
            for (int i = 0; i < route.via().size(); i++) {
                double lane = route.via().get(i);
                assertThat(columns.get(first + i)).as("%s", route).noneMatch(y -> Math.abs(y - lane) < 0.55);
            }
        }
        return layout;
    }
}
