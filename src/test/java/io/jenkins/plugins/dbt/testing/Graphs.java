package io.jenkins.plugins.dbt.testing;

import io.jenkins.plugins.dbt.core.artifact.About;
import io.jenkins.plugins.dbt.core.artifact.Column;
import io.jenkins.plugins.dbt.core.artifact.NodeIds;
import io.jenkins.plugins.dbt.core.lineage.Graph;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes up graphs of the package {@code shop}. A short id is a model's name, or a type and a name like {@code seed:people}. */
public final class Graphs {
    private static final int LAYERS = 6;
    private static final int SOURCES = 20;

    private Graphs() {}

    public static String id(String shortId) {
        return shortId.contains(":") ? shortId.replace(":", ".shop.") : "model.shop." + shortId;
    }

    public static List<String> ids(String... shortIds) {
        return Stream.of(shortIds).map(Graphs::id).toList();
    }

    /** Each line is a short id, and then those of its parents. */
    public static Graph of(String lines) {
        return new Graph(lines.lines()
                .map(line -> List.of(line.strip().split(" +")))
                .map(words -> node(words.get(0), words.subList(1, words.size())))
                .toList());
    }

    /** A source's connector is its source's name, and a model whose name starts with {@code inner} is ephemeral. */
    private static Graph.Node node(String shortId, List<String> parents) {
        String id = id(shortId);
        String name = NodeIds.name(id);
        String type = NodeIds.type(id);
        List<String> parentIds = parents.stream().map(Graphs::id).toList();
        if (NodeIds.isTest(id)) {
            return new Graph.Node(id, name, type, null, null, parentIds);
        }
        String connector = type.equals("source") ? name.split("\\.")[0] : null;
        String materialization = name.startsWith("inner") ? "ephemeral" : "table";
        return new Graph.Node(
                id,
                name,
                type,
                "warehouse.main." + name,
                type.equals("model") ? materialization : null,
                parentIds,
                new About(
                        "About " + name + ".",
                        "models/" + name + ".sql",
                        List.of("shop", name),
                        null,
                        connector,
                        null,
                        null),
                List.of(new Column("id", "integer", "The key."), new Column("amount", null, "The measure.")));
    }

    /** Models {@code m0}, {@code m1} and so on in six layers over sources, each with one to three parents and two tests. */
    public static Graph layered(int models) {
        SplittableRandom random = new SplittableRandom(1);
        List<String> previous = IntStream.range(0, SOURCES)
                .mapToObj(source -> "source:app%d.t%d".formatted(source % 4, source))
                .toList();
        List<String> lines = new ArrayList<>(previous);
        for (int layer = 0; layer < LAYERS; layer++) {
            List<String> names = IntStream.range(layer * models / LAYERS, (layer + 1) * models / LAYERS)
                    .mapToObj(model -> "m" + model)
                    .toList();
            for (String name : names) {
                List<String> parents = random.ints(Math.max(1, random.nextInt(4)), 0, previous.size())
                        .mapToObj(previous::get)
                        .toList();
                lines.add(name + " " + String.join(" ", parents));
                lines.add("test:unique_" + name + " " + name);
                lines.add("test:not_null_" + name + " " + name);
            }
            previous = names;
        }
        return of(String.join("\n", lines));
    }

    /** The model {@code hub} with the children {@code c0}, {@code c1} and so on. */
    public static Graph hub(int children) {
        List<String> lines = new ArrayList<>(List.of("source:app.t", "hub source:app.t"));
        IntStream.range(0, children).forEach(child -> lines.add("c" + child + " hub"));
        return of(String.join("\n", lines));
    }
}
