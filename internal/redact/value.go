package redact

import (
	"encoding/json"
	"reflect"
	"regexp"
)

// Value is Text for each string within v, which it leaves as it is: what
// changes is copied. Redacting before serialising keeps the structure whole.
// Strings of a named type are constants of ours, and are left alone.
func Value[T any](r *Redactor, v T) T {
	if r == nil {
		return v
	}
	if redacted, changed := r.value(reflect.ValueOf(&v).Elem(), true); changed {
		reflect.ValueOf(&v).Elem().Set(redacted)
	}
	return v
}

// isIdentifier names the fields that peruse fills and programs match. A weak
// secret that happens to equal one, such as "password" or "e2", must not change it.
func isIdentifier(field reflect.StructField) bool {
	switch field.Name {
	case "ID", "BundleID", "Finding", "Kind", "Type", "Role", "Rule", "State", "Shape", "Source", "Document", "Planner", "Strategy",
		"Command", "Method", "Resource", "Screenshot", "Film", "Animation", "Dir", "Slug", "Reports", "Verdict":
		return field.Type == reflect.TypeFor[string]() || field.Type == reflect.TypeFor[[]string]()
	}
	return false
}

func (r *Redactor) value(v reflect.Value, weakToo bool) (_ reflect.Value, changed bool) {
	switch v.Kind() {
	case reflect.String:
		if v.Len() > 0 && v.Type() == reflect.TypeFor[string]() {
			if text := r.text(v.String(), weakToo); text != v.String() {
				return reflect.ValueOf(text), true
			}
		}
	case reflect.Interface:
		if !v.IsNil() {
			return r.value(v.Elem(), weakToo)
		}
	case reflect.Pointer:
		if inner, changed := r.value(v.Elem(), weakToo); changed {
			return clone(inner).Addr(), true
		}
	case reflect.Struct:
		return r.fields(v)
	case reflect.Slice:
		return r.items(v, weakToo)
	case reflect.Map:
		return r.entries(v)
	default:
	}
	return v, false
}

func clone(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

func (r *Redactor) fields(v reflect.Value) (_ reflect.Value, changed bool) {
	for i := range v.NumField() {
		field := v.Field(i)
		if !field.CanInterface() {
			continue
		}
		redacted, differs := r.value(field, true)
		if differs && isIdentifier(v.Type().Field(i)) {
			redacted, differs = r.value(field, false)
		}
		if !differs {
			continue
		}
		if !changed {
			v, changed = clone(v), true
		}
		v.Field(i).Set(redacted)
	}
	return v, changed
}

func (r *Redactor) items(v reflect.Value, weakToo bool) (_ reflect.Value, changed bool) {
	if v.Type() == reflect.TypeFor[json.RawMessage]() {
		redacted := r.json(v.Bytes())
		return reflect.ValueOf(redacted), string(redacted) != string(v.Bytes())
	}
	if v.Type().Elem().Kind() == reflect.Uint8 {
		return v, false
	}
	for i := range v.Len() {
		redacted, differs := r.value(v.Index(i), weakToo)
		if !differs {
			continue
		}
		if !changed {
			v, changed = reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v), true
		}
		v.Index(i).Set(redacted)
	}
	return v, changed
}

func (r *Redactor) entries(v reflect.Value) (_ reflect.Value, changed bool) {
	if v.Len() == 0 {
		return v, false
	}
	copied := reflect.MakeMapWithSize(v.Type(), v.Len())
	for key, entry := range v.Seq2() {
		key, keyDiffers := r.value(key, false)
		entry, differs := r.value(entry, true)
		copied.SetMapIndex(key, entry)
		changed = changed || differs || keyDiffers
	}
	return copied, changed
}

// jsonString matches a string, with its colon if it is a key.
var jsonString = regexp.MustCompile(`("(?:[^"\\]|\\.)*")(\s*:)?`)

func (r *Redactor) json(raw []byte) json.RawMessage {
	return jsonString.ReplaceAllFunc(raw, func(match []byte) []byte {
		parts := jsonString.FindSubmatch(match)
		var text string
		if json.Unmarshal(parts[1], &text) != nil {
			return match
		}
		redacted := r.text(text, len(parts[2]) == 0)
		if redacted == text {
			return match
		}
		encoded, _ := json.Marshal(redacted) // a string always encodes
		return append(encoded, parts[2]...)
	})
}

// Error returns err with a redacted message. errors.Is and errors.As still see what it wraps.
func (r *Redactor) Error(err error) error {
	if err == nil {
		return nil
	}
	if message := r.Text(err.Error()); message != err.Error() {
		return redactedError{message, err}
	}
	return err
}

type redactedError struct {
	message string
	cause   error
}

func (e redactedError) Error() string { return e.message }
func (e redactedError) Unwrap() error { return e.cause }
