package io.jenkins.plugins.dbt.core.artifact;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.dbt.core.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeResultTest {

    @ParameterizedTest
    @CsvSource({
        "success, OK",
        "pass, OK",
        "Pass, OK",
        "no-op, OK",
        "reused, OK",
        "warn, WARNING",
        "error, ERROR",
        "fail, ERROR",
        "runtime error, ERROR",
        "partial success, ERROR",
        "skipped, SKIPPED",
        "executing, RUNNING",
        "pondering, UNKNOWN"
    })
    void keepsTheStatusAndKnowsWhatItMeans(String status, Outcome outcome) throws IOException {
        NodeResult node = read("model.shop.a", status, "{}");

        assertThat(node.status()).isEqualTo(status);
        assertThat(node.outcome()).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({
        "model.shop.orders, model, orders",
        "model.shop.orders.v2, model, orders.v2",
        "source.shop.raw.orders, source, raw.orders",
        "test.shop.unique_orders_id.f6a5f640da, test, unique_orders_id",
        "odd, odd, odd"
    })
    void takesTypeAndNameFromTheId(String id, String type, String name) throws IOException {
        assertThat(read(id, "success", "{}"))
                .extracting(NodeResult::type, NodeResult::name)
                .containsExactly(type, name);
    }

    @Test
    void countsOnlyRowsThatWereReportedAndNoneOfTests() throws IOException {
        List<NodeResult> nodes = new ArrayList<>();
        for (String rows : List.of("-1", "\"-1\"", "null", "0", "5.0", "\"3000000000\"")) {
            nodes.add(read("model.shop.a", "success", "{\"rows_affected\": " + rows + "}"));
        }
        nodes.add(read("test.shop.t", "pass", "{\"rows_affected\": 1}"));

        assertThat(nodes)
                .extracting(NodeResult::rowsAffected)
                .containsExactly(null, null, null, 0L, 5L, 3_000_000_000L, 1L);
        assertThat(Totals.of(nodes).rowsAffected()).isEqualTo(3_000_000_005L);
        assertThat(Totals.of(nodes.subList(0, 4)).rowsAffected()).isZero();
        assertThat(Totals.of(nodes.subList(0, 3)).rowsAffected()).isNull();
    }

    @Test
    void abandonsOnlyARunningNode() throws IOException {
        NodeResult finished = read("model.shop.a", "success", "{}");

        assertThat(finished.abandoned()).isEqualTo(finished);
        assertThat(read("model.shop.a", "started", "{}").abandoned().outcome()).isEqualTo(Outcome.UNKNOWN);
    }

    @Test
    void isStoredAsItsComponentsAlone() throws IOException {
        NodeResult node = new NodeResult("model.shop.a", "error", Instant.EPOCH, 1L, 2L, 3L, "main", "why", "select");

        JsonNode json = Json.MAPPER.valueToTree(node);

        assertThat(json.fieldNames())
                .toIterable()
                .containsExactly(
                        "id",
                        "status",
                        "startedAt",
                        "durationMs",
                        "rowsAffected",
                        "failures",
                        "thread",
                        "message",
                        "compiledSql");
        assertThat(Json.MAPPER.treeToValue(json, NodeResult.class)).isEqualTo(node);
    }

    @Test
    void masksAMessageBeforeCuttingIt() {
        Redactor redactor = text -> text.replace("hunter2", "*");
        String filler = "x".repeat(Redactor.MAX_MESSAGE_CHARS - 4);

        assertThat(redactor.message(filler + "hunter2 and more")).isEqualTo(filler + "* a…");
    }

    private static NodeResult read(String id, String status, String response) throws IOException {
        ObjectNode entry = Json.MAPPER.createObjectNode().put("unique_id", id).put("status", status);
        entry.set("adapter_response", Json.MAPPER.readTree(response));
        return new ResultReader(Redactor.NO_SECRETS).fromArtifact(entry, true);
    }
}
