package io.jenkins.plugins.dbt.core.invocation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult.Status;
import io.jenkins.plugins.dbt.testing.RealDbt;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A commit that changes only the SQL of models, between the parse ahead and the slot. */
@Tag("slow")
@Tag(RealDbt.EVERY_VERSION)
class NewCommitTest {
    private static final Window WINDOW =
            new Window(Instant.parse("2027-01-02T02:00:00Z"), Instant.parse("2027-01-02T03:00:00Z"));

    /** Models with all that can hang on one. */
    private static final Map<String, String> PROJECT = Map.of(
            "models/base.sql", "{{ config(materialized='ephemeral') }} select 1 as id, date '2027-01-01' as made",
            "models/orders.sql",
                    "{{ config(materialized='table', alias='o_' ~ var('slot_end')[11:13]) }} select * from {{ ref('base') }}",
            "models/people.sql", "select id from {{ ref('orders') }}",
            "models/report.sql", "select id from {{ ref('orders') }}",
            "tests/any.sql", "select id from {{ ref('report') }} where id > 1",
            "models/gone.sql", "select 1 as id",
            "models/metricflow_time_spine.sql", "select current_date as date_day",
            "models/docs.md", "{% docs orders %}One row for each order.{% enddocs %}",
            "models/tests.yml", """
                    unit_tests:
                      - {name: copied, model: people, given: [{input: "ref('orders')", rows: [{id: 7}]}], expect: {rows: [{id: 7}]}}
                    """,
            "models/properties.yml", """
                    groups: [{name: sales, owner: {name: team}}]
                    models:
                      - {name: base, config: {access: private, group: sales}}
                      - name: orders
                        description: "{{ doc('orders') }}"
                        config: {group: sales, contract: {enforced: true}, post_hook: "select 1"}
                        columns:
                          - {name: id, data_type: int, constraints: [{type: not_null}], data_tests: [unique]}
                          - {name: made, data_type: date}
                      - name: people
                        columns: [{name: id, data_tests: [{relationships: {to: "ref('orders')", field: id}}]}]
                      - {name: gone, config: {enabled: false}, columns: [{name: id, data_tests: [unique]}]}
                    exposures: [{name: board, type: dashboard, owner: {name: team}, depends_on: ["ref('people')"]}]
                    semantic_models:
                      - name: sales
                        model: ref('orders')
                        defaults: {agg_time_dimension: made}
                        entities: [{name: id, type: primary}]
                        dimensions: [{name: made, type: time, type_params: {time_granularity: day}}]
                        measures: [{name: orders_made, agg: count, expr: id, create_metric: true}]
                    """);

    @Test
    void dbtParsesJustThoseModelsAgainAndTheRunIsThatOfPlainDbt(@TempDir Path root) throws IOException {
        RealDbt.assumeBefore("2.0", "parse cache");
        Bench bench = Bench.real(root, PROJECT);
        Request request = new Request(DbtCommand.parse("build"), WINDOW, false, null, 0);
        assertThat(bench.invoker().parseAhead(request).error()).isNull();

        for (String model : new String[] {"orders", "gone"}) {
            String file = "models/" + model + ".sql";
            bench.write(file, PROJECT.get(file) + " /* new */");
        }
        bench.write("models/report.sql", "select id from {{ ref('orders') }} join {{ ref('people') }} using (id)");

        assertThat(bench.invoke(request).status()).as(bench.seen.console()).isEqualTo(Status.SUCCESS);
        assertThat(bench.seen.console()).contains("parses just those again").doesNotContain("Unable to do partial");
        Map<String, JsonNode> nodes = PlainDbt.assertSame(bench, WINDOW);
        assertThat(nodes.get("model.shop.orders").get("compiled_code").asText()).contains("/* new */");
        assertThat(nodes.get("model.shop.report").at("/depends_on/nodes"))
                .extracting(JsonNode::asText)
                .containsExactlyInAnyOrder("model.shop.orders", "model.shop.people");
    }
}
