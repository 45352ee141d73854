package io.jenkins.plugins.dbt.core.source;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Flags;
import io.jenkins.plugins.dbt.core.source.ProjectJinja.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * What dbt's parse of a project may depend on beyond its files, vars and target. Macros count only if something may
 * call them, as most of a package's never are. Whatever is in doubt counts. Used on the host.
 *
 * @param variables the names that are given to {@code env_var}
 * @param doubt why a parse at another time, or by another command, may come out otherwise; null if it cannot
 * @param readsSlot whether anything may read the slot's vars
 * @param onlyPrintsSlot whether they are only ever printed into the SQL of a model or test, which a parse throws away
 * @param slotDoubt why those vars must hold the slot itself, so that dbt parses all again; null if they need not. Only
 *     in the SQL of a model or test does dbt both render a var and note which variables that took.
 */
public record ParseInputs(
        Set<String> variables,
        @CheckForNull String doubt,
        boolean readsSlot,
        boolean onlyPrintsSlot,
        @CheckForNull String slotDoubt) {

    /** The clock, the invocation, its flags, and ways to get at them, a macro or a variable under a computed name. */
    private static final Pattern UNSTEADY = Pattern.compile("\\b(run_started_at|invocation_id|invocation_args_dict"
            + "|thread_id|dbt_metadata_envs|should_full_refresh|should_store_failures|py_current_timestring)\\b"
            + "|\\.\\s*(now|utcnow|today)\\b|\\|\\s*(random|attr)\\b|\\bflags\\s*(\\.\\s*[A-Z]|[\\[|])"
            + "|\\b(context|modules|datetime)\\s*\\[|\\bcontext\\s*\\.\\s*get\\b"
            + "|\\bdispatch\\s*\\((?!\\s*(macro_name\\s*=\\s*)?['\"]\\w+['\"]\\s*[,)])|\\w\\[[^]\\n]{1,200}]\\("
            + "|" + VariablesRead.COMPUTED.pattern());

    private static final Pattern OF_ONE_BUILD = Pattern.compile("(BUILD|JOB_RUN|RUN)_(ID|NUMBER|TAG|.*URL)");
    private static final Pattern UNRENDERED = Pattern.compile("invocation_args_dict|cli_vars");
    private static final Pattern SLOT_VARIABLE = Pattern.compile("DBT_SCHEDULED_FOR|DBT_SLOT_(START|END)");
    private static final Pattern SLOT =
            Pattern.compile(SlotVarSearch.MAY_READ.pattern() + "|" + SLOT_VARIABLE.pattern());
    private static final Pattern ENABLED = Pattern.compile("\\benabled\\b");

    /** A var with at most a literal default and a slice, as a whole expression. */
    private static final Pattern PRINTED = Pattern.compile("\\{\\{-?\\s*var\\(\\s*(['\"])\\w+\\1\\s*"
            + "(,\\s*(['\"])[\\w :.+-]*\\3\\s*)?\\)(\\[\\d*:\\d*])?\\s*-?}}");

    /** Blocks whose output is a value, which Jinja can go on with. */
    private static final Pattern CAPTURING = Pattern.compile("\\b(end(set|call|filter|block|macro|test)|recursive)\\b");

    /** Makes a value of the Jinja in any string, such as a model's own code. */
    private static final Pattern RENDER = Pattern.compile("(?<![.\\w])render\\b");

    public ParseInputs {
        variables = Set.copyOf(variables);
    }

    public static ParseInputs of(Path project, DbtCommand command) throws IOException {
        if (ProjectSources.hasFarFolders(project)) {
            return doubt(Texts.text("source.why.farFolders"));
        }
        ProjectJinja jinja = ProjectJinja.of(project, command.value(Flags.VARS).orElse(""), false);
        List<Text> reached = jinja.reached();
        boolean onlyPrints =
                find(RENDER, reached).isEmpty() && jinja.files().stream().allMatch(ParseInputs::onlyPrintsSlot);
        Optional<String> slotDoubt = slotDoubt(project, jinja, onlyPrints);
        Set<String> variables = new TreeSet<>();
        reached.stream()
                .flatMap(text -> VariablesRead.CALL.matcher(text.content()).results())
                .forEach(call -> variables.add(call.group(1)));
        return find(UNSTEADY, reached)
                .map(found -> Texts.text("source.why.unsteady", found.file(), found.content()))
                .or(() -> variables.stream()
                        .filter(OF_ONE_BUILD.asMatchPredicate())
                        .map(name -> Texts.text("source.why.ofOneBuild", name))
                        .findFirst())
                .map(ParseInputs::doubt)
                .orElseGet(() -> new ParseInputs(
                        variables,
                        null,
                        find(SlotVarSearch.MAY_READ, jinja.files()).isPresent(),
                        onlyPrints,
                        slotDoubt.orElse(null)));
    }

    private static boolean onlyPrintsSlot(Text file) {
        String content = file.content();
        String rest = CAPTURING.matcher(content).find()
                ? content
                : PRINTED.matcher(content).replaceAll(" ");
        return !SlotVarSearch.MAY_READ.matcher(rest).find();
    }

    private static Optional<String> slotDoubt(Path project, ProjectJinja jinja, boolean onlyPrints) throws IOException {
        List<String> parsedAgain = reading(onlyPrints ? SLOT_VARIABLE : SLOT, jinja).stream()
                .map(Text::file)
                .toList();
        Optional<String> lost =
                parsedAgain.isEmpty() ? Optional.empty() : new Reparsing(project, jinja.files()).doubt(parsedAgain);
        return find(SLOT, jinja.outsideModels())
                .or(() -> find(UNRENDERED, jinja.files()))
                .or(() -> enabledBySlot(reading(SLOT, jinja), jinja.calledMacros()))
                .map(found -> Texts.text("source.why.unnoticed", found.file(), found.content()))
                .or(() -> lost);
    }

    /** The models and tests that may read it, by themselves or through a macro. */
    private static List<Text> reading(Pattern slot, ProjectJinja jinja) {
        boolean macroReads = find(slot, jinja.calledMacros()).isPresent();
        return jinja.models().stream()
                .filter(model -> macroReads || slot.matcher(model.content()).find())
                .toList();
    }

    /** dbt parses a model again when its variable changes, and not the tests and models that it takes with it. */
    private static Optional<Text> enabledBySlot(List<Text> reading, List<Text> macros) {
        return find(ENABLED, reading).or(() -> reading.isEmpty() ? Optional.empty() : find(ENABLED, macros));
    }

    private static ParseInputs doubt(String why) {
        return new ParseInputs(Set.of(), why, true, false, why);
    }

    /** The first match, with its file. */
    private static Optional<Text> find(Pattern pattern, List<Text> texts) {
        return texts.stream()
                .flatMap(text -> pattern.matcher(text.content())
                        .results()
                        .limit(1)
                        .map(found -> new Text(text.file(), found.group())))
                .findFirst();
    }
}
