package io.jenkins.plugins.dbt.core.source;

import io.jenkins.plugins.dbt.core.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The Jinja of a project and its packages, sorted by what may run while dbt parses. It goes by words alone, so a macro
 * counts as called wherever its name stands. Used on the host.
 *
 * @param files all of them, whole
 * @param models the SQL of models and tests
 * @param others every other file without its macros, and the macros that dbt calls by itself
 * @param calledByOthers the macros that those may call
 * @param calledByModels the further macros that models may call
 */
record ProjectJinja(
        List<Text> files, List<Text> models, List<Text> others, List<Text> calledByOthers, List<Text> calledByModels) {

    private static final Pattern HEADER = Pattern.compile("\\{%[-+]?\\s*(macro|test|materialization)\\s+(\\w+)");
    private static final Pattern BLOCK =
            Pattern.compile(HEADER.pattern() + ".*?\\{%[-+]?\\s*end\\1\\s*[-+]?%}", Pattern.DOTALL);
    private static final Pattern WORD = Pattern.compile("\\w+");

    /** What stands before the name by which a macro is dispatched, or a generic test is used. */
    private static final Pattern PREFIX = Pattern.compile("^(?:.*__)?_*(?:test_)*+");

    /** Macros that dbt calls by itself while it parses. */
    private static final Pattern CALLED_BY_DBT =
            Pattern.compile("generate_\\w+_name|ref|source|config|var|metric|function|get_where_subquery");

    /** @param file relative to the project */
    record Text(String file, String content) {}

    /**
     * @param vars those of the command, which may hold Jinja too
     * @param running whether materializations count too, which dbt does not call while it parses
     */
    static ProjectJinja of(Path project, String vars, boolean running) throws IOException {
        List<Text> files = new ArrayList<>(List.of(new Text(Texts.text("source.command"), vars)));
        for (Text file : ProjectSources.read(project, ProjectSources.list(project))) {
            String name = file.file();
            if (!isPackagesOwnTest(project, name)
                    && (!name.endsWith(".md") || file.content().contains("enddocs"))) {
                files.add(file);
            }
        }
        List<Text> models = new ArrayList<>();
        List<Text> others = new ArrayList<>();
        Map<String, List<Text>> macros = new HashMap<>();
        for (Text file : files) {
            boolean model = file.file().endsWith(".sql") && !file.content().contains("endsnapshot");
            (model ? models : others).add(withoutMacros(file, running, others, macros));
        }
        return new ProjectJinja(files, models, others, takeCalled(others, macros), takeCalled(models, macros));
    }

    List<Text> outsideModels() {
        return join(others, calledByOthers);
    }

    List<Text> calledMacros() {
        return join(calledByOthers, calledByModels);
    }

    /** All that may run. */
    List<Text> reached() {
        return join(outsideModels(), join(models, calledByModels));
    }

    private static List<Text> join(List<Text> first, List<Text> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    /** Takes the macros that the texts may call, however indirectly, out of the map. */
    private static List<Text> takeCalled(List<Text> texts, Map<String, List<Text>> macros) {
        List<Text> reached = new ArrayList<>(texts);
        for (int i = 0; i < reached.size() && !macros.isEmpty(); i++) {
            WORD.matcher(reached.get(i).content())
                    .results()
                    .map(word -> macros.remove(plainName(word.group())))
                    .filter(Objects::nonNull)
                    .forEach(reached::addAll);
        }
        return reached.subList(texts.size(), reached.size());
    }

    /** Sets the macros of a file aside until they are called. */
    private static Text withoutMacros(
            Text file, boolean running, List<Text> calledByDbt, Map<String, List<Text>> macros) {
        return new Text(file.file(), BLOCK.matcher(file.content()).replaceAll(block -> {
            Text macro = new Text(file.file(), block.group());
            // The first header may stand in a comment.
            HEADER.matcher(macro.content()).results().forEach(header -> {
                String name = plainName(header.group(2));
                if (CALLED_BY_DBT.matcher(name).matches()) {
                    calledByDbt.add(macro);
                } else if (running || !header.group(1).equals("materialization")) {
                    macros.computeIfAbsent(name, key -> new ArrayList<>()).add(macro);
                }
            });
            return "";
        }));
    }

    private static String plainName(String word) {
        return word.indexOf('_') < 0 ? word : PREFIX.matcher(word).replaceFirst("");
    }

    /** Packages come with a project of their own for their tests, which dbt does not read. */
    private static boolean isPackagesOwnTest(Path project, String file) {
        String folder = "/integration_tests/";
        int at = file.indexOf(folder);
        return at >= 0 && Files.exists(project.resolve(file.substring(0, at) + folder + "dbt_project.yml"));
    }
}
