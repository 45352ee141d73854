package io.jenkins.plugins.dbt.core.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.testing.Graphs;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogLinesTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            orders                       | true  | 03:00:01  2 of 9 OK created sql table model main.orders ....... [OK in 0.1s]
            orders                       | true  | 03:00:01  2 of 9 SKIP relation other.main.orders .............. [SKIP]
            orders                       | true  | 03:00:01    Runtime Error in model orders (models/orders.sql)
            orders                       | false | 03:00:01  2 of 9 OK created sql table model main.orders_old ... [OK in 0.1s]
            orders                       | false | 03:00:01  2 of 9 OK created sql table model domain.orders ..... [OK in 0.1s]
            orders                       | false | LINE 3: select * from main.orders where
            source:till.sales            | true  | 03:00:01  1 of 2 WARN freshness of till.sales ................. [WARN in 0.1s]
            test:unique_id.0123456789    | true  | 03:00:01  3 of 9 FAIL 2 unique_id ............................. [FAIL 2 in 0.1s]
            test:unique_id.0123456789    | true  | 03:00:01  Failure in test unique_id (models/schema.yml)
            test:unique_id.0123456789    | false | 03:00:01  3 of 9 PASS source_unique_id ........................ [PASS in 0.1s]
            unit_test:orders.adds_up     | true  | 03:00:01  4 of 9 PASS orders::adds_up ......................... [PASS in 0.1s]
            unit_test:orders.adds_up     | true  | 03:00:01  Failure in unit_test adds_up (models/schema.yml)
            """)
    void knowsTheLinesOfANode(String shortId, boolean reports, String line) {
        String id = Graphs.id(shortId);
        Optional<Graph.Node> node = Optional.of(id).filter(Drawing.SHOP::has).map(Drawing.SHOP::node);

        assertThat(new LogLines(id, node).test(line)).isEqualTo(reports);
    }
}
