"""Reviews a DOCX in headless LibreOffice. Run by the system's Python, which has `uno`: IN.docx STEPS.json OUT.docx.

A step is [action, reviewer, words to find, new text]. The actions are the methods of Writer.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import uno


def settings(**values):
    return tuple(
        uno.createUnoStruct("com.sun.star.beans.PropertyValue", name, 0, value, 0) for name, value in values.items()
    )


class Writer:
    def __init__(self, context, path):
        self.create = lambda name: context.ServiceManager.createInstanceWithContext(f"com.sun.star.{name}", context)
        self.desktop = self.create("frame.Desktop")
        self.document = self.desktop.loadComponentFromURL(path.as_uri(), "_blank", 0, settings(Hidden=True))

    def select(self, words):
        """Their first use outside the contents."""
        search = self.document.createSearchDescriptor()
        search.SearchString, search.SearchCaseSensitive = words, True
        hit = self.document.findFirst(search)
        if hit.DocumentIndex:
            hit = self.document.findNext(hit.End, search)
        return hit.Text.createTextCursorByRange(hit)

    def become(self, reviewer):
        user = self.create("configuration.ConfigurationProvider").createInstanceWithArguments(
            "com.sun.star.configuration.ConfigurationUpdateAccess", settings(nodepath="org.openoffice.UserProfile/Data")
        )
        user.givenname = self.reviewer = reviewer
        user.commitChanges()

    def comment(self, cursor, text):
        note = self.document.createInstance("com.sun.star.text.textfield.Annotation")
        note.Author, note.Content = self.reviewer, text
        cursor.Text.insertTextContent(cursor, note, True)

    def replace(self, cursor, text):
        cursor.String = text

    untracked = replace

    def append(self, cursor, text):
        cursor.Text.insertString(cursor.End, text.replace("\n", "\r"), False)

    def remove_paragraph(self, cursor, _):
        cursor.gotoStartOfParagraph(False)
        cursor.gotoNextParagraph(True)
        cursor.String = ""


def connect(address):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    deadline = time.monotonic() + 120
    while True:
        try:
            return resolver.resolve(f"uno:{address};StarOffice.ComponentContext")
        except uno.getClass("com.sun.star.connection.NoConnectException"):
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


def main(source, steps, target):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        address = f"pipe,name={Path(profile).name};urp"
        office = subprocess.Popen(
            ["soffice", "--headless", f"--accept={address}", f"-env:UserInstallation=file://{profile}"]
        )
        try:
            writer = Writer(connect(address), source)
            try:
                for action, reviewer, words, text in json.loads(steps.read_text(encoding="utf-8")):
                    writer.become(reviewer)
                    writer.document.RecordChanges = action not in ("comment", "untracked")
                    getattr(writer, action)(writer.select(words), text)
                writer.document.storeToURL(target.as_uri(), settings(FilterName="MS Word 2007 XML"))
            finally:
                writer.document.close(True)
                writer.desktop.terminate()
                office.wait(30)
        finally:
            office.kill()


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
