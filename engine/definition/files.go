package definition

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// foreign are the files and folders of other tools that stand beside code modules.
var foreign = []string{"node_modules", "package.json", "package-lock.json", "jsconfig.json", "tsconfig.json"}

// Ignored reports whether a file or folder of this name is no part of a
// project. Editors give their lock files and drafts a name that begins with . or ~.
func Ignored(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~") || slices.Contains(foreign, name)
}

// IsDefinition reports whether a file's name marks it as a definition file or a code module.
func IsDefinition(name string) bool {
	return slices.ContainsFunc([]string{".yaml", ".yml", ".json", ".js"}, File{Name: name}.is)
}

func (f File) is(extension string) bool { return strings.EqualFold(path.Ext(f.Name), extension) }

// Collect reads from a project's folder the file at root or, if that is a
// folder, the definition files in and below it.
func Collect(project string, system fs.FS, root string) (files []File, err error) {
	total := 0
	err = fs.WalkDir(system, root, func(name string, entry fs.DirEntry, err error) error {
		named := name == root
		switch {
		case err != nil:
			return err
		case entry.IsDir() && !named && Ignored(entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || !named && (Ignored(entry.Name()) || !IsDefinition(name)):
			return nil
		}
		content, err := readFile(system, name)
		if total += len(content); total > maxBytes {
			return fmt.Errorf("the files are larger than %d MB together", maxBytes>>20)
		}
		files = append(files, File{Name: name, Content: content, Origin: Origin{project, name}, Alone: named})
		return err
	})
	return files, err
}

func readFile(system fs.FS, name string) ([]byte, error) {
	file, err := system.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	if len(content) > MaxFileBytes {
		return nil, fmt.Errorf("%s is larger than %d MB", name, MaxFileBytes>>20)
	}
	return decode(content), err
}
