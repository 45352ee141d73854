package io.jenkins.plugins.dbt.core;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the source to the core's bundles, which no compiler does. */
class TextsTest {
    private static final Path BUNDLES = Path.of("src/main/resources/io/jenkins/plugins/dbt/core/texts");
    private static final Pattern SENTENCE =
            Pattern.compile("\\p{L}[,.:]? \\p{Ll}+[,.:]? \"?\\p{Ll}|\\p{Ll} \\p{Ll}+\\.");

    /** Jinja, and messages of dbt and JGit that are looked for. */
    private static final Pattern FOREIGN =
            Pattern.compile("^(\\{[{%]|Could not find adapter|Remote does not|Server key did)");

    private static final Pattern SQL = Pattern.compile(
            "\\b(SELECT|FROM|WHERE|AND|OR|IS|IN|BY|SET|INTO|JOIN|ON|AS|PRAGMA|DESC|ASC|INDEX|TABLE|SAVEPOINT|RELEASE)\\b");

    /** What is said to a programmer, and what is no text. */
    private static final Pattern NOT_FOR_USERS =
            Pattern.compile("LOGGER\\.\\w+|Pattern\\.compile|(Objects\\.)?requireNonNull"
                    + "|Illegal(State|Argument)Exception|UnsupportedOperationException|AssertionError|Thread");

    /** Each as the key and the places that it fills, such as {@code core.notAChoice [0, 1, 2]}. */
    private static final Set<String> CALLS = new TreeSet<>();

    private static final List<String> WRITTEN_IN_CODE = new ArrayList<>();

    @BeforeAll
    static void readSource() throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            JavacTask task = (JavacTask) compiler.getTask(
                    null,
                    files,
                    null,
                    null,
                    null,
                    files.getJavaFileObjectsFromPaths(list(Path.of("src/main/java"), ".java")));
            for (CompilationUnitTree file : task.parse()) {
                new Literals().scan(file, file.getSourceFile().getName());
            }
        }
    }

    @Test
    void everyTextIsUsedAndGetsAValueForEachOfItsPlaces() throws IOException {
        Set<String> defined = new TreeSet<>();
        for (Path file : list(BUNDLES, ".properties")) {
            Properties bundle = new Properties();
            try (Reader reader = Files.newBufferedReader(file)) {
                bundle.load(reader);
            }
            assertThat(bundle.stringPropertyNames())
                    .allMatch(key -> key.startsWith(file.toFile().getName().replace("properties", "")));
            for (String key : bundle.stringPropertyNames()) {
                Stream<String> places =
                        Texts.PLACE.matcher(bundle.getProperty(key)).results().map(place -> place.group(1));
                defined.add(key + " " + places.distinct().sorted().toList());
            }
        }

        assertThat(CALLS).containsExactlyInAnyOrderElementsOf(defined);
    }

    @Test
    void noSentenceForUsersStandsInTheCode() {
        assertThat(WRITTEN_IN_CODE).isEmpty();
    }

    @Test
    void aValueIsFilledInAsItStands() {
        assertThat(Texts.text("core.notAChoice", "{1}", "$1 it's \\", 12_000))
                .isEqualTo("{1} cannot be \"$1 it's \\\". Use one of: 12000.");
    }

    private static List<Path> list(Path folder, String ending) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(ending)).toList();
        }
    }

    private static final class Literals extends TreeScanner<Void, String> {
        @Override
        public Void visitMethodInvocation(MethodInvocationTree call, String file) {
            String method = call.getMethodSelect().toString();
            if (method.equals("Texts.text")) {
                Tree first = call.getArguments().get(0);
                Object key = first instanceof LiteralTree literal ? literal.getValue() : first;
                CALLS.add(key + " "
                        + IntStream.range(0, call.getArguments().size() - 1)
                                .boxed()
                                .toList());
            }
            return NOT_FOR_USERS.matcher(method).matches() ? null : super.visitMethodInvocation(call, file);
        }

        @Override
        public Void visitNewClass(NewClassTree call, String file) {
            return NOT_FOR_USERS.matcher(call.getIdentifier().toString()).matches()
                    ? null
                    : super.visitNewClass(call, file);
        }

        @Override
        public Void visitAnnotation(AnnotationTree annotation, String file) {
            return null;
        }

        @Override
        public Void visitLiteral(LiteralTree literal, String file) {
            if (literal.getValue() instanceof String text
                    && SENTENCE.matcher(text).find()
                    && !FOREIGN.matcher(text).find()
                    && !SQL.matcher(text).find()) {
                WRITTEN_IN_CODE.add(file + ": " + text);
            }
            return null;
        }
    }
}
