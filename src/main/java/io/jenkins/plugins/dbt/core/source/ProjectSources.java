package io.jenkins.plugins.dbt.core.source;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.command.YamlNodes;
import io.jenkins.plugins.dbt.core.host.Folders;
import io.jenkins.plugins.dbt.core.source.ProjectJinja.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** The files of a project and its packages in which Jinja or Python may stand. Used on the host. */
public final class ProjectSources {
    private static final Pattern SOURCE = Pattern.compile("(?i).*\\.(sql|ya?ml|py|md|jinja2?|j2)");
    private static final Pattern TABLE = Pattern.compile("(?i).*\\.csv");
    private static final Set<String> OUTPUT = Set.of("target", "logs");

    /** The settings of dbt_project.yml that name folders of sources, and YAML's key that may bring them in. */
    private static final Pattern FOLDER_SETTING = Pattern.compile(".*-paths|packages-install-path|<<");

    /** A folder inside the project, with no Jinja in its name and no part that begins with a dot. */
    static final Pattern NEAR = Pattern.compile("(\\./)?(?!(target|logs)(/|$)|.*/\\.)\\w[\\w ./-]*");

    private ProjectSources() {}

    /** Leaves out dbt's output, and hidden folders and virtual environments at the top. */
    public static List<Path> list(Path project) throws IOException {
        List<Path> sources = new ArrayList<>();
        for (Path top : Folders.list(project, "")) {
            String name = top.toFile().getName();
            if (!name.startsWith(".") && !OUTPUT.contains(name) && !Files.exists(top.resolve("pyvenv.cfg"))) {
                sources.addAll(find(top, SOURCE));
            }
        }
        return sources;
    }

    /** The CSV files under a folder, which may be missing. */
    static List<Path> tables(Path folder) throws IOException {
        return Files.isDirectory(folder) ? find(folder, TABLE) : List.of();
    }

    private static List<Path> find(Path top, Pattern name) throws IOException {
        try (Stream<Path> files = Files.walk(top, FileVisitOption.FOLLOW_LINKS)) {
            return files.filter(file -> name.matcher(file.toString()).matches() && Files.isRegularFile(file))
                    .toList();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** Whether dbt may read sources from a folder that {@link #list} leaves out. */
    static boolean hasFarFolders(Path project) throws IOException {
        String text = Objects.requireNonNullElse(Folders.text(project.resolve("dbt_project.yml")), "");
        try {
            return YamlNodes.entries(YamlNodes.parse(text, "dbt_project.yml")).entrySet().stream()
                    .filter(setting -> FOLDER_SETTING.matcher(setting.getKey()).matches())
                    .map(Map.Entry::getValue)
                    .flatMap(value -> value instanceof SequenceNode list ? list.getValue().stream() : Stream.of(value))
                    .anyMatch(folder -> !NEAR.matcher(YamlNodes.text(folder)).matches());
        } catch (BadInputException unreadable) {
            return true;
        }
    }

    /** Each file under its path from the project. */
    static List<Text> read(Path project, Collection<Path> files) throws IOException {
        List<Text> texts = new ArrayList<>();
        for (Path file : files) {
            texts.add(new Text(project.relativize(file).toString(), text(file)));
        }
        return texts;
    }

    /** Good for finding ASCII in a file, whatever else it holds. */
    static String text(Path file) throws IOException {
        return Files.readString(file, StandardCharsets.ISO_8859_1);
    }
}
