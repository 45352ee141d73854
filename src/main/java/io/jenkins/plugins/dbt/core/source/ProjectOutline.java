package io.jenkins.plugins.dbt.core.source;

import io.jenkins.plugins.dbt.core.artifact.Fingerprint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that dbt parses in a project, but for the plain SQL of its models. When dbt parses just the files that changed,
 * it misses some of what they mean for the others, such as a model that is no longer enabled, or properties that waited
 * for a new file. While the outline stays the same there is nothing to miss. Used on the host.
 */
public final class ProjectOutline {
    private static final String STRING = "'[^'\\\\]*+'|\"[^\"\\\\]*+\"";
    private static final String CODE = "[^'\"{}%]++|%(?!})|" + STRING;
    private static final String DICTS = "\\{(?:" + CODE + "|\\{(?:" + CODE + ")*+})*+}";

    /** Ends where Jinja ends it, or does not match: an escape or a deeper dict is not understood. */
    private static final Pattern TAG =
            Pattern.compile("\\{#.*?#}|\\{[{%](?:" + CODE + "|" + DICTS + ")*+[}%]}", Pattern.DOTALL);

    private static final Pattern TAG_START = Pattern.compile("\\{[{%#]");

    /** A block that may make a value of its text, or is no part of a model. */
    private static final Pattern OTHER_BLOCK = Pattern.compile("\\{%[-+]?\\s*end(?!if\\b|for\\b)|\\brecursive\\b");

    /** An edge of the graph, which belongs to the model that names it. */
    private static final Pattern PARENT =
            Pattern.compile("\\{\\{-?\\s*(ref|source)\\((\\s*(" + STRING + ")\\s*,?){1,2}\\s*\\)\\s*-?}}");

    private final Path project;
    private final SortedSet<Path> files;

    public ProjectOutline(Path project) throws IOException {
        this.project = project;
        List<Path> sources = ProjectSources.list(project);
        files = new TreeSet<>(sources);
        for (Path file : sources) {
            if (file.endsWith("dbt_project.yml")) {
                addTables(file.resolveSibling(""));
            }
        }
        Stream.of(".dbtignore", ".env")
                .map(project::resolve)
                .filter(Files::isRegularFile)
                .forEach(files::add);
    }

    /** Seeds and fixtures. Any other CSV file may be what a run wrote. */
    private void addTables(Path root) throws IOException {
        ProjectFiles settings = new ProjectFiles(root, Map.of());
        for (Map.Entry<String, String> setting : Map.of(
                        "seed-paths", "seeds", "data-paths", "seeds", "test-paths", "tests")
                .entrySet()) {
            for (Path folder : settings.folders(setting.getKey(), setting.getValue())) {
                files.addAll(ProjectSources.tables(folder));
            }
        }
    }

    /** A digest that changes whenever any file is written, for which none is read. */
    public String stamps() throws IOException {
        Fingerprint digest = new Fingerprint();
        for (Path file : files) {
            BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
            digest.add(file + " " + facts.size() + " " + facts.lastModifiedTime());
        }
        return digest.hex();
    }

    public String digest() throws IOException {
        Set<Path> models = ModelFiles.among(files, project).single();
        Fingerprint digest = new Fingerprint();
        for (Path file : files) {
            String name = project.relativize(file).toString();
            String text = ProjectSources.text(file);
            boolean model = models.contains(file) && name.endsWith(".sql") && !name.contains("fixtures/");
            digest.add(name).add(model ? withoutSql(text) : text);
        }
        return digest.hex();
    }

    private static String withoutSql(String model) {
        String jinja = TAG.matcher(model)
                .results()
                .map(MatchResult::group)
                .filter(PARENT.asMatchPredicate().negate())
                .collect(Collectors.joining());
        boolean understood =
                !TAG_START.matcher(TAG.matcher(model).replaceAll(" ")).find();
        return understood && !OTHER_BLOCK.matcher(jinja).find() ? jinja : model;
    }
}
