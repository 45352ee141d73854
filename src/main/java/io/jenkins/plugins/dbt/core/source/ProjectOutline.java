package io.jenkins.plugins.dbt.core.source;

import io.jenkins.plugins.dbt.core.artifact.Fingerprint;
import io.jenkins.plugins.dbt.core.source.ProjectJinja.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that dbt parses in a project, but for the plain SQL of the models that are safe to parse again. When dbt parses just the files that changed,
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

    private static final Map<String, String> TABLE_FOLDERS =
            Map.of("seed-paths", "seeds", "data-paths", "seeds", "test-paths", "tests");

    private final Path project;
    private final SortedSet<Path> sources;

    /** Seeds and fixtures, which may be too large to read. Any other CSV file may be what a run wrote. */
    private final SortedSet<Path> tables = new TreeSet<>();

    public ProjectOutline(Path project) throws IOException {
        this.project = project;
        sources = new TreeSet<>(ProjectSources.list(project));
        for (Path file : sources) {
            if (file.endsWith("dbt_project.yml")) {
                ProjectFiles settings = new ProjectFiles(file.resolveSibling(""), Map.of());
                for (Map.Entry<String, String> setting : TABLE_FOLDERS.entrySet()) {
                    for (String folder : settings.folders(setting.getKey(), setting.getValue())) {
                        tables.addAll(ProjectSources.tables(file.resolveSibling(folder)));
                    }
                }
            }
        }
        Stream.of(".dbtignore", ".env")
                .map(project::resolve)
                .filter(Files::isRegularFile)
                .forEach(sources::add);
    }

    /** A digest that changes whenever any file is written, for which none is read. */
    public String stamps() throws IOException {
        return new Fingerprint().add(stamps(sources)).add(stamps(tables)).hex();
    }

    public String digest() throws IOException {
        List<Text> texts = ProjectSources.read(project, sources);
        Reparsing reparsing = new Reparsing(project, texts);
        Fingerprint digest = new Fingerprint().add(stamps(tables));
        for (Text text : texts) {
            digest.add(text.file())
                    .add(reparsing.isSafeModel(text.file()) ? withoutSql(text.content()) : text.content());
        }
        return digest.hex();
    }

    private static String stamps(SortedSet<Path> files) throws IOException {
        Fingerprint digest = new Fingerprint();
        for (Path file : files) {
            BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
            digest.add(file + " " + facts.size() + " " + facts.lastModifiedTime());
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
