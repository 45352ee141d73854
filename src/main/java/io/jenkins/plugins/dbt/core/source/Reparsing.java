package io.jenkins.plugins.dbt.core.source;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.source.ProjectJinja.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Tells which files dbt can parse again by themselves. It is known to lose things with these:
 *
 * <ul>
 *   <li>any file, if a model has versions: the descendants of each version are parsed too, some without their properties
 *   <li>a disabled model that has the name of an enabled one, which is then dropped
 *   <li>a singular test, whose properties are dropped
 * </ul>
 */
final class Reparsing {
    private static final Pattern VERSIONS = Pattern.compile("\\bversions['\"]?\\s*:");
    private static final Pattern NAME = Pattern.compile("\\bname['\"]?\\s*:\\s*['\"]?([\\w.-]+)");

    private final List<String> modelFolders;
    private final List<String> testFolders;
    private final List<Text> properties;
    private final Map<String, Long> modelsByName;
    private final Optional<String> withVersions;

    Reparsing(Path project, List<Text> files) throws IOException {
        ProjectFiles settings = new ProjectFiles(project, Map.of());
        modelFolders = settings.folders("model-paths", "models");
        testFolders = settings.folders("test-paths", "tests");
        properties = files.stream()
                .filter(text -> text.file().matches("(?i).*\\.ya?ml"))
                .toList();
        modelsByName = files.stream()
                .map(Text::file)
                .filter(this::isModel)
                .collect(Collectors.groupingBy(Reparsing::name, Collectors.counting()));
        withVersions = properties.stream()
                .filter(text -> VERSIONS.matcher(text.content()).find())
                .map(Text::file)
                .findFirst();
    }

    /** Whether the file is one of the project's own SQL models, and safe to parse again. */
    boolean isSafeModel(String file) {
        return withVersions.isEmpty() && file.endsWith(".sql") && isModel(file) && !isTwin(file);
    }

    /** Why not all of these files may be parsed again. */
    Optional<String> doubt(List<String> files) {
        Set<String> described = properties.stream()
                .flatMap(text -> NAME.matcher(text.content()).results())
                .map(found -> found.group(1))
                .collect(Collectors.toSet());
        for (String file : files) {
            if (withVersions.isPresent()) {
                return withVersions.map(where -> Texts.text("source.why.versions", where));
            } else if (isTwin(file)) {
                return Optional.of(Texts.text("source.why.twin", file));
            } else if ((isIn(testFolders, file) || file.contains("/tests/")) && described.contains(name(file))) {
                return Optional.of(Texts.text("source.why.describedTest", file));
            }
        }
        return Optional.empty();
    }

    private boolean isModel(String file) {
        return (file.endsWith(".sql") || file.endsWith(".py")) && isIn(modelFolders, file) && !isIn(testFolders, file);
    }

    private boolean isTwin(String file) {
        return isModel(file) && modelsByName.get(name(file)) > 1;
    }

    private static boolean isIn(List<String> folders, String file) {
        return folders.stream().anyMatch(folder -> file.startsWith(folder + "/"));
    }

    private static String name(String file) {
        return file.substring(file.lastIndexOf('/') + 1, file.lastIndexOf('.'));
    }
}
