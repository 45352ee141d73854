/** Jenkins' own dialogs. A confirmation is rejected when the reader declines. */
declare const dialog: {
  confirm(title: string, options: { message?: string; okText?: string; type: "destructive" }): Promise<void>;
};

const answer = document.querySelector<HTMLInputElement>("input[name=repositoryChangeConfirmed]");

/** Holds a dbt project's form back until a change of its repository is confirmed. */
function askFirst(event: SubmitEvent) {
  const form = answer?.form;
  if (!answer || !form || event.target !== form) {
    return;
  }
  const { repository, title = "", message, confirm } = answer.dataset;
  if (answer.value === "false" && form.querySelector<HTMLInputElement>("[name='_.url']")?.value.trim() !== repository) {
    event.preventDefault();
    event.stopPropagation();
    dialog.confirm(title, { message, okText: confirm, type: "destructive" }).then(
      () => {
        answer.value = "true";
        form.requestSubmit();
      },
      () => undefined,
    );
  }
}

// Before Jenkins' own handler, which takes a submit for the end of the page.
document.addEventListener("submit", askFirst, { capture: true });

export {};
