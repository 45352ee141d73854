package io.jenkins.plugins.dbt.core.lineage;

import static io.jenkins.plugins.dbt.core.lineage.Drawing.SHOP;
import static io.jenkins.plugins.dbt.core.lineage.Drawing.health;
import static io.jenkins.plugins.dbt.core.lineage.Drawing.names;
import static io.jenkins.plugins.dbt.testing.Graphs.id;
import static io.jenkins.plugins.dbt.testing.Graphs.ids;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.artifact.About;
import io.jenkins.plugins.dbt.core.artifact.Column;
import io.jenkins.plugins.dbt.core.artifact.Manifest;
import io.jenkins.plugins.dbt.core.lineage.Selection.Reach;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlowTest {
    @TempDir
    private Path folder;

    /** The sections are written with single quotes, and {@code hunter2} is a secret. */
    private Graph read(String sections) throws IOException {
        String json = "{'metadata': {'dbt_schema_version': '/manifest/v12.json'}, " + sections + "}";
        Path file = Files.writeString(folder.resolve("manifest.json"), json.replace('\'', '"'));
        return Graph.of(Manifest.read(file, text -> text.replace("hunter2", "****"), Set.of()));
    }

    @Test
    void takesAConnectorFromMetaThenTheMappingThenTheLoader() throws IOException {
        Graph graph = read("""
                'sources': {
                  'source.p.a.own': {'meta': {'connector': 'own'}, 'source_meta': {'connector': 'shared'}},
                  'source.p.a.config': {'config': {'meta': {'connector': 'config'}}, 'loader': 'x'},
                  'source.p.a.shared': {'meta': {'connector': ' '}, 'source_meta': {'connector': 'shared'}},
                  'source.p.a.table': {'meta': {'connector': {'no': 'name'}}, 'loader': 'x'},
                  'source.p.a.rest': {'meta': null, 'loader': 'x'},
                  'source.p.b.loaded': {'loader': 'Fivetran'},
                  'source.p.c.none': {'loader': ''}}""");

        Flow flow = new Flow(graph, Map.of("a", "mapped", "a.table", "by table", "a.own", "ignored"));

        assertThat(graph.nodes())
                .extracting(source -> source.name() + names(flow, flow.parents(source.id())))
                .containsExactly(
                        "a.config[config]",
                        "a.own[own]",
                        "a.rest[mapped]",
                        "a.shared[shared]",
                        "a.table[by table]",
                        "b.loaded[Fivetran b]",
                        "c.none[]");
    }

    @Test
    void keepsMaskedDocumentationAndHashesIt() throws IOException {
        String model = """
                'nodes': {'model.p.m': {'description': '%s', 'original_file_path': 'models/m.sql', 'fqn': ['p', 'm'],
                  'columns': {'id': {'data_type': 'int', 'description': '%s'}}}}""";

        Graph graph = read(model.formatted("With hunter2", "hunter2 too"));

        assertThat(graph.nodes().get(0).about())
                .isEqualTo(new About("With ****", "models/m.sql", List.of("p", "m"), null, null, null, null));
        assertThat(graph.nodes().get(0).columns()).containsExactly(new Column("id", "int", "**** too"));
        assertThat(Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(graph), Graph.class))
                .isEqualTo(graph);
        assertThat(graph.hash())
                .isNotEqualTo(read(model.formatted("Other", "hunter2 too")).hash())
                .isNotEqualTo(read(model.formatted("With hunter2", "Other")).hash());
    }

    @Test
    void dropsEveryColumnsDescriptionWhenThereAreTooMany() throws IOException {
        String columns = IntStream.range(0, 100)
                .mapToObj(column -> "'c%d': {'description': '%s'}".formatted(column, "x".repeat(600)))
                .collect(Collectors.joining(","));

        Graph graph = read(IntStream.range(0, 100)
                .mapToObj(model -> "'model.p.m%d': {'columns': {%s}}".formatted(model, columns))
                .collect(Collectors.joining(",", "'nodes': {", "}")));

        assertThat(graph.columnsAbridged()).isTrue();
        assertThat(graph.nodes()).flatMap(Graph.Node::columns).hasSize(10_000).allMatch(it -> it.description() == null);
    }

    @Test
    void opensAGraphOfTheFirstLedgerFormat() throws IOException {
        Graph graph = Json.MAPPER.readValue("""
                {"nodes": [{"id": "model.p.m", "name": "m", "type": "model", "parents": []}]}""", Graph.class);

        assertThat(Selection.of(new Flow(graph, Map.of()), "model.p.m")).containsEntry(Reach.PARENTS, "+m");
    }

    @Test
    void putsATestOnTheModelThatDeclaresItOrElseOnAllThatItReads() throws IOException {
        Flow flow = new Flow(read("""
                'nodes': {'model.p.a': {}, 'model.p.b': {}, 'test.p.declared': {'attached_node': 'model.p.b'}, 'test.p.own': {}},
                'parent_map': {'test.p.declared': ['model.p.a', 'model.p.b'], 'test.p.own': ['model.p.a', 'model.p.b']}"""), Map.of());

        assertThat(flow.ids()).containsExactly("model.p.a", "model.p.b");
        assertThat(flow.tests("model.p.a")).containsExactly("test.p.own");
        assertThat(flow.tests("model.p.b")).containsExactly("test.p.declared", "test.p.own");
    }

    @Test
    void selectsANodeAndNoFolderOfItsName() throws IOException {
        Flow flow = new Flow(read("""
                'nodes': {
                  'model.p.orders': {'fqn': ['p', 'orders'], 'original_file_path': 'models/orders.sql'},
                  'model.p.lines': {'fqn': ['p', 'orders', 'old, $x', 'lines']}}"""), Map.of());

        assertThat(Selection.of(flow, "model.p.orders")).containsEntry(Reach.PARENTS, "+p.orders,+file:orders.sql");
        assertThat(Selection.of(flow, "model.p.lines")).containsEntry(Reach.SELF, "p.orders.old???x.lines");
        assertThat(Selection.of(SHOP, id("source:till.sales")))
                .isEqualTo(Map.of(Reach.CHILDREN, "source:shop.till.sales+"));
        assertThat(Selection.of(SHOP, id("exposure:board"))).isEqualTo(Map.of(Reach.PARENTS, "+exposure:shop.board"));
        assertThat(Selection.of(SHOP, id("inner"))).containsOnlyKeys(Reach.PARENTS, Reach.CHILDREN);
        assertThat(Selection.of(SHOP, "connector.till")).isEmpty();
    }

    @Test
    void scopesAJobToItsOutputsTheirAncestorsAndTheirExposures() {
        Scope scope = Scope.of(SHOP, ids("revenue"), ids("revenue"));

        assertThat(scope.ids()
                        .map(id -> SHOP.node(id).name() + " " + scope.role(id).word()))
                .containsExactlyInAnyOrder(
                        "till connector",
                        "till.sales source",
                        "products source",
                        "stg_sales intermediate",
                        "inner intermediate",
                        "orders intermediate",
                        "revenue output",
                        "board exposure");
        assertThat(scope.connectors()).containsExactly("till");
        assertThat(Scope.of(SHOP, ids("test:unique_sales"), List.of()).role(id("stg_sales")))
                .isEqualTo(Role.OUTPUT);
        assertThat(Scope.of(SHOP, ids("gone"), List.of()).connectors()).containsExactly("desk", "till");
    }

    @Test
    void findsNodesByWordsOfTheirNameOrRelation() {
        Scope scope = Scope.whole(SHOP, List.of());

        assertThat(scope.search(" SALES ")).extracting(Graph.Node::name).containsExactly("stg_sales", "till.sales");
        assertThat(scope.search("main. rev")).extracting(Graph.Node::name).containsExactly("revenue");
        assertThat(scope.search(".*")).isEmpty();
    }

    @Test
    void callsAllThatIsDownstreamOfAFailureStaleAlsoOutsideTheScope() {
        Health health = health(Scope.of(SHOP, ids("orders"), List.of()), "orders", "error", "stg_tickets", "error");

        assertThat(health.failed()).isEqualTo(ids("orders"));
        assertThat(SHOP.ids()).filteredOn(health::isStale).isEqualTo(ids("exposure:board", "revenue", "support"));
        assertThat(List.of(health.staleModels(), health.staleExposures())).containsExactly(2L, 1L);
        assertThat(health.causes(id("exposure:board"))).isEqualTo(ids("orders"));
    }

    @Test
    void letsAFailedTestMakeStaleOnlyWhatWasSkippedForIt() {
        Scope scope = Scope.whole(SHOP, List.of());

        Health ranOn = health(scope, "test:unique_sales", "fail", "inner", "skipped", "orders", "success");
        Health stopped = health(scope, "test:unique_sales", "fail", "orders", "skipped");

        assertThat(ranOn.failed()).isEqualTo(ids("stg_sales"));
        assertThat(ranOn.staleModels()).isZero();
        assertThat(ranOn.result(id("inner"))).isEmpty();
        assertThat(stopped.staleModels()).isEqualTo(3);
    }

    @Test
    void flagsABuildThatTookTwiceTheUsualTimeAndASecondMore() {
        assertThat(Slowdown.usualMs(took(2000, 9000, 2100, 4200))).contains(2100L);
        assertThat(Slowdown.usualMs(took(2000, 9000, 2100, 4100))).isEmpty();
        assertThat(Slowdown.usualMs(took(30, 30, 30, 900))).isEmpty();
        assertThat(Slowdown.usualMs(took(2000, 2000, 9000))).isEmpty();
    }

    private static List<Latest> took(int... durations) {
        return IntStream.of(durations)
                .mapToObj(ms -> new Latest(1, "success", null, (long) ms, null))
                .toList();
    }
}
